// One pass of merge sort: merges the sorted runs of long slices in pairs. A
// workgroup makes one tile of output. It finds which part of each run belongs
// there, stages both, and merges them.

struct Params {
#include sort_params.wgsl
    last_run: u32,
    passes_after: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

#include stretch.wgsl
#include staging.wgsl
#include merge_path.wgsl

// Two runs, one after the other. The right one may be short or missing.
struct Pair {
    start: u32, // address
    left: u32,  // the length of the left run
    total: u32,
}

// The workgroup's share of a Pair, by offsets into it.
struct Share {
    left_first: u32,
    left_count: u32,
    right_first: u32,
    output_first: u32,
    count: u32,
}

var<private> pair: Pair;
var<private> share: Share;

// How many items of the left run come before each end of the tile.
var<workgroup> splits: array<atomic<u32>, 2>;

fn pair_address(offset: u32) -> u32 {
    return pair.start + offset * slice_stride();
}

fn input_address(i: u32) -> u32 {
    let from_left = i < share.left_count;
    return pair_address(i + select(share.right_first - share.left_count, share.left_first, from_left));
}

fn input_position(i: u32) -> u32 {
    return select(share.count - 1u - (i - share.left_count), i, i < share.left_count);
}

fn output_address(i: u32) -> u32 { return pair_address(share.output_first + i); }
fn output_position(i: u32) -> u32 { return i; }

// Reports whether the first outputs of the pair hold at least split items of the
// left run. Where the search has ended the answer does not matter, but the
// addresses must still be in range.
fn reaches(outputs: u32, split: u32) -> bool {
    let last = pair.total - 1u;
    let left = read_item(pair_address(min(split - 1u, last)), 0u);
    let right = read_item(pair_address(min(pair.left + outputs - split, last)), 0u);
    return !item_less(right, left);
}

// Searches for both splits at once. Reads from storage are slow to return, so
// each round tries PROBES evenly spaced answers, one for each thread.
fn find_splits(thread: u32, run: u32, outputs: vec2<u32>) -> vec2<u32> {
    var low = outputs - min(outputs, vec2<u32>(pair.total - pair.left));
    let high = min(outputs, vec2<u32>(pair.left));
    if thread == 0u {
        atomicStore(&splits[0], low.x);
        atomicStore(&splits[1], low.y);
    }
    var answers = run + 1u;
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

@compute @workgroup_size(BLOCK_SIZE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let stretch = find_stretch(params.first_group + group.x);
    if stretch.offset >= stretch.length {
        return;
    }
    let run = stretch.last_run >> params.passes_after;
    let before = stretch.offset % (2u * run);
    let begin = stretch.offset - before;
    let total = min(2u * run, stretch.length - begin);
    let count = min(TILE, total - before);
    pair = Pair(stretch.start + begin * slice_stride(), min(run, total), total);

    let split = find_splits(thread, run, vec2<u32>(before, before + count));
    share = Share(split.x, split.y - split.x, pair.left + before - split.x, before, count);
    load_tile(thread, count);
    workgroupBarrier();

    merge_runs(0u, share.left_count, count, min(thread * KEYS_PER_THREAD, count));
    workgroupBarrier();

    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        stage(thread * KEYS_PER_THREAD + k, held[k]);
    }
    workgroupBarrier();
    store_tile(thread, count);
}
