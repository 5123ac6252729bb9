// Writes the first k of each slice's sorted indices, as positions along the axis.

struct Params {
#include top_params.wgsl
    sorted_length: u32,
    sorted_stride: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> sorted: array<u32>;
@group(0) @binding(2) var<storage, read_write> winners: array<u32>;

#include axis.wgsl

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let thread = params.first_group * WORKGROUP_SIZE + id.x;
    if thread >= params.threads {
        return;
    }
    let row = thread / params.stride;
    let slice = row / params.k * params.stride + thread % params.stride;
    let start = slice_start(slice, params.sorted_length, params.sorted_stride);
    winners[thread] = axis_position(sorted[start + row % params.k * params.sorted_stride]);
}
