// One pass of merge sort: merges the sorted runs of long slices in pairs. A
// workgroup makes one tile of output. It finds which part of each run belongs
// there, stages both, and merges them.

struct Params {
#include pass_params.wgsl
}

#include item.wgsl
#include pair.wgsl
#include staging.wgsl
#include merge_path.wgsl

#if !SEARCHES
var<storage, read> splits_in: array<vec2<u32>>;
#endif

fn run(group: u32, thread: u32) {
    let pair = find_pair(group);
    if pair.count == 0u {
        return;
    }
#if SEARCHES
    let split = find_splits(pair, thread);
#else
    let split = splits_in[group];
#endif
    let left = pair_address(pair, split.x);
    let right = pair_address(pair, pair.left + pair.before - split.y);
    let window = Window(pair.count, split.y - split.x, left, right, pair_address(pair, pair.before));
    load_tile(window, thread);
    workgroupBarrier();

    var held: Held;
    let own = slot(thread, 0u) * KEYS_PER_THREAD;
#if COMPARATOR
    merge_bounded(&held, Runs(0u, window.left_count, window.count, WORKGROUP_SIZE / 2u), thread, thread);
#else
    merge_runs(&held, 0u, window.left_count, window.count, min(own, window.count), TILE / 2u);
#endif
    workgroupBarrier();

    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        stage(own + k, held[k]);
    }
    workgroupBarrier();
    store_tile(window, thread);
}
