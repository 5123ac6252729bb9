// One pass of merge sort: merges the sorted runs of long slices in pairs. A
// workgroup makes one tile of output. It finds which part of each run belongs
// there, stages both, and merges them.

#include pair.wgsl
#include staging.wgsl
#include merge_path.wgsl

#if SEARCHES
#include splits.wgsl
#else
@group(0) @binding(6) var<storage, read> splits_in: array<vec2<u32>>;
#endif

// The tile's inputs, by offsets into the pair.
struct Share {
    left_first: u32,
    left_count: u32,
    right_first: u32,
}

var<private> share: Share;

fn input_address(i: u32) -> u32 {
    let from_left = i < share.left_count;
    return pair_address(i + select(share.right_first - share.left_count, share.left_first, from_left));
}

fn input_position(i: u32) -> u32 {
    return select(pair.count - 1u - (i - share.left_count), i, i < share.left_count);
}

fn output_address(i: u32) -> u32 { return pair_address(pair.before + i); }
fn output_position(i: u32) -> u32 { return i; }

@compute @workgroup_size(BLOCK_SIZE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let stretch = find_stretch(params.first_group + group.x);
    if stretch.offset >= stretch.length {
        return;
    }
    let found = find_pair(stretch);
    pair = found;
#if SEARCHES
    let split = find_splits(thread, found);
#else
    let split = splits_in[params.first_group + group.x];
#endif
    share = Share(split.x, split.y - split.x, pair.left + pair.before - split.x);
    load_tile(thread, pair.count);
    workgroupBarrier();

    merge_runs(0u, share.left_count, pair.count, min(thread * KEYS_PER_THREAD, pair.count));
    workgroupBarrier();

    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        stage(thread * KEYS_PER_THREAD + k, held[k]);
    }
    workgroupBarrier();
    store_tile(thread, pair.count);
}
