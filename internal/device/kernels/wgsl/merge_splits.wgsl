// Searches ahead of a merge pass that has more workgroups than can run at once.
// Each would otherwise hold its registers and memory idle while it searched.

#include pair.wgsl
#include inputs.wgsl
#include splits.wgsl

var<storage, read_write> splits_out: array<vec2<u32>>;

fn run(group: u32, thread: u32) {
    let stretch = find_stretch(group);
    if stretch.offset >= stretch.length {
        return;
    }
    let found = find_pair(stretch);
    pair = found;
    let split = find_splits(thread, found);
    if thread == 0u {
        splits_out[group] = split;
    }
}
