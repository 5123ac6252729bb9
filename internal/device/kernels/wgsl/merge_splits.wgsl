// Searches ahead of a merge pass that has more workgroups than can run at once.
// Each would otherwise hold its registers and memory idle while it searched.

#include pair.wgsl
#include inputs.wgsl
#include splits.wgsl

@group(0) @binding(6) var<storage, read_write> splits_out: array<vec2<u32>>;

@compute @workgroup_size(PROBES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let stretch = find_stretch(params.first_group + group.x);
    if stretch.offset >= stretch.length {
        return;
    }
    let found = find_pair(stretch);
    pair = found;
    let split = find_splits(thread, found);
    if thread == 0u {
        splits_out[params.first_group + group.x] = split;
    }
}
