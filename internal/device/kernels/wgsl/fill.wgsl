// Writes first, first + step, ... to a range of words. With a step of zero it
// clears. It strides, so one dispatch covers any length.

struct Params {
#include common_params.wgsl
    count: u32,
    offset: u32,
    first: u32,
    step: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    let stride = groups.x * WORKGROUP_SIZE;
    for (var i = id.x; i < params.count; i += stride) {
        words[params.offset + i] = params.first + i * params.step;
    }
}
