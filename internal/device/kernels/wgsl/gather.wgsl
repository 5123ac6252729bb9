// Copies elements in the order that indices give.

struct Params {
#include common_params.wgsl
    count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> indices: array<u32>;
@group(0) @binding(2) var<storage, read> elements_in: array<Element>;
@group(0) @binding(3) var<storage, read_write> elements_out: array<Element>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let i = params.first_group * WORKGROUP_SIZE + id.x;
    if i < params.count {
        elements_out[i] = elements_in[indices[i]];
    }
}
