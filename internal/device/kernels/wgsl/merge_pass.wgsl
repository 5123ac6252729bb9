// One pass of merge sort: merges the sorted runs of long slices in pairs. A
// workgroup makes one tile of output. It finds which part of each run belongs
// there, stages both, and merges them.

#include pair.wgsl
#include staging.wgsl
#include merge_path.wgsl

#if SEARCHES
#include splits.wgsl
#else
var<storage, read> splits_in: array<vec2<u32>>;
#endif

// The tile's inputs are those from the left run, and then those from the right.
struct Share {
    left_count: u32,
    left_base: u32, // plus an input's number, its offset in the pair
    right_base: u32,
}

var<private> share: Share;

// The right run is staged falling.
fn slot_input(i: u32) -> u32 {
    return select(pair.count - 1u + share.left_count - i, i, i < share.left_count);
}

fn input_address(input: u32) -> u32 {
    return pair_address(input + select(share.right_base, share.left_base, input < share.left_count));
}

fn slot_position(i: u32) -> u32 { return i; }
fn output_address(i: u32) -> u32 { return pair_address(pair.before + i); }

fn run(group: u32, thread: u32) {
    let stretch = find_stretch(group);
    if stretch.offset >= stretch.length {
        return;
    }
    let found = find_pair(stretch);
    pair = found;
#if SEARCHES
    let split = find_splits(thread, found);
#else
    let split = splits_in[group];
#endif
    share = Share(split.y - split.x, split.x, pair.left + pair.before - split.y);
    load_tile(thread, pair.count);
    workgroupBarrier();

    let own = slot(thread, 0u) * KEYS_PER_THREAD;
    merge_runs(0u, share.left_count, pair.count, min(own, pair.count), TILE / 2u);
    workgroupBarrier();

    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        stage(own + k, held[k]);
    }
    workgroupBarrier();
    store_tile(thread, pair.count);
}
