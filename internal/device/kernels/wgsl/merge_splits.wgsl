// Searches ahead of a merge pass that has more workgroups than can run at once.
// Each would otherwise hold its registers and memory idle while it searched.

struct Params {
#include pass_params.wgsl
}

#include item.wgsl
#include pair.wgsl

var<storage, read_write> splits_out: array<vec2<u32>>;

fn run(group: u32, thread: u32) {
    let pair = find_pair(group);
    if pair.count == 0u {
        return;
    }
    let split = find_splits(pair, thread);
    if thread == 0u {
        splits_out[group] = split;
    }
}
