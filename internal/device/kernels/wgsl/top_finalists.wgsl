// Lists the indices among which each slice's first k must be: the members of the
// k heats with the best champions, and the few keys that the deal left over. Any
// other key has k champions ahead of it.

struct Params {
#include top_params.wgsl
    heats: u32,
    heat_size: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> champions: array<u32>; // sorted in each slice
@group(0) @binding(2) var<storage, read_write> finalists: array<u32>;

#include axis.wgsl

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let thread = params.first_group * WORKGROUP_SIZE + id.x;
    if thread >= params.threads {
        return;
    }
    let members = params.k * params.heat_size;
    let dealt = params.heats * params.heat_size;
    let per_slice = members + params.length - dealt;
    let slice = thread / per_slice;
    let i = thread % per_slice;

    var position = dealt + i - members;
    if i < members {
        let heat = axis_position(champions[slice * params.heats + i / params.heat_size]) % params.heats;
        position = heat + i % params.heat_size * params.heats;
    }
    finalists[thread] = slice_start(slice, params.length, params.stride) + position * params.stride;
}
