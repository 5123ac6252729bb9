// The two runs that a workgroup of a merge pass draws on, and its tile of their output.

#include tile_descriptor.wgsl

// The right run follows the left, and may be short or missing.
struct Pair {
    start: u32,  // address
    left: u32,   // the length of the left run
    total: u32,  // of both
    before: u32, // outputs before the tile
    count: u32,  // outputs in it; none past the end of the slice
}

fn find_pair(group: u32) -> Pair {
    let tile = describe_tile(group, params.last_run);
    let length = tile.last_run >> params.passes_after;
    let before = tile.offset % (2u * length);
    let begin = tile.offset - before;
    let total = min(2u * length, tile.length - begin);
    let count = select(0u, min(TILE, total - before), tile.offset < tile.length);
    return Pair(tile.start + begin * slice_stride(), min(length, total), total, before, count);
}

fn pair_address(pair: Pair, offset: u32) -> u32 {
    return pair.start + offset * slice_stride();
}

#if SEARCHES
#include item.wgsl
var<workgroup> splits: array<atomic<u32>, 2>;

// Reports whether the first outputs of the pair hold at least split items of the
// left run. Where the search has ended the answer does not matter, but the
// addresses must still be in range.
fn reaches(pair: Pair, outputs: u32, split: u32) -> bool {
    let last = pair.total - 1u;
    let left = item_at(pair_address(pair, min(split - 1u, last)));
    let right = item_at(pair_address(pair, min(pair.left + outputs - split, last)));
    return !item_less(right, left);
}

// Finds how many items of the left run come before each end of the tile. Reads from
// storage are slow to return, so each round tries PROBES evenly spaced answers, one
// for each thread.
fn find_splits(pair: Pair, thread: u32) -> vec2<u32> {
    let outputs = vec2<u32>(pair.before, pair.before + pair.count);
    var low = outputs - min(outputs, vec2<u32>(pair.total - pair.left));
    let high = min(outputs, vec2<u32>(pair.left));
    if thread == 0u {
        atomicStore(&splits[0], low.x);
        atomicStore(&splits[1], low.y);
    }
    var answers = pair.left + 1u;
    while answers > 1u {
        answers = (answers + PROBES) / (PROBES + 1u);
        let probe = min(low + vec2<u32>((thread + 1u) * answers), high);
        var reached = vec2<bool>(false);
        if thread < PROBES {
#if COMPARATOR
            reached.x = reaches(pair, outputs.x, probe.x); // merge_settle takes the other end from the next tile
#else
            reached = vec2<bool>(reaches(pair, outputs.x, probe.x), reaches(pair, outputs.y, probe.y));
#endif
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
#endif
