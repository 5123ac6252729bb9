// Finds how many items of the left run come before each end of a tile of output.

var<workgroup> splits: array<atomic<u32>, 2>;

// Reports whether the first outputs of the pair hold at least split items of the
// left run. Where the search has ended the answer does not matter, but the
// addresses must still be in range.
fn reaches(outputs: u32, split: u32) -> bool {
    let last = pair.total - 1u;
    let left = ordered_item(pair_address(min(split - 1u, last)));
    let right = ordered_item(pair_address(min(pair.left + outputs - split, last)));
    return !item_less(right, left);
}

// Searches for both splits at once. Reads from storage are slow to return, so
// each round tries PROBES evenly spaced answers, one for each thread.
fn find_splits(thread: u32, found: Pair) -> vec2<u32> {
    let outputs = vec2<u32>(pair.before, pair.before + pair.count);
    var low = outputs - min(outputs, vec2<u32>(pair.total - pair.left));
    let high = min(outputs, vec2<u32>(pair.left));
    if thread == 0u {
        atomicStore(&splits[0], low.x);
        atomicStore(&splits[1], low.y);
    }
    var answers = found.left + 1u;
    while answers > 1u {
        answers = (answers + PROBES) / (PROBES + 1u);
        let probe = min(low + vec2<u32>((thread + 1u) * answers), high);
        var reached = vec2<bool>(false);
        if thread < PROBES {
            reached = vec2<bool>(reaches(outputs.x, probe.x), reaches(outputs.y, probe.y));
        }
        workgroupBarrier();
        if reached.x {
            atomicMax(&splits[0], probe.x);
        }
        if reached.y {
            atomicMax(&splits[1], probe.y);
        }
        workgroupBarrier();
        low = vec2<u32>(atomicLoad(&splits[0]), atomicLoad(&splits[1]));
    }
    return low;
}
