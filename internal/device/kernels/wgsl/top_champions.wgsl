// The one step of top-k that reads every key. It deals each slice out to heats,
// as cards are dealt, and writes the index of each heat's first key in the order.

struct Params {
#include top_params.wgsl
    heats: u32,     // in each slice
    heat_size: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> keys_in: array<Key>;
@group(0) @binding(2) var<storage, read_write> champions: array<u32>;

#include item.wgsl
#include axis.wgsl

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let thread = params.first_group * WORKGROUP_SIZE + id.x;
    if thread >= params.threads {
        return;
    }
    // Neighbouring threads read neighbouring keys, whatever the stride.
    let row = thread / params.stride;
    let heat = row % params.heats;
    let slice = row / params.heats * params.stride + thread % params.stride;
    let first = slice_start(slice, params.length, params.stride) + heat * params.stride;

    var best = Item(ALL_ONES);
    for (var member = 0u; member < params.heat_size; member += LOADS_IN_FLIGHT) {
        for (var k = 0u; k < LOADS_IN_FLIGHT; k++) { // unroll
            let item = tagged_item(first + min(member + k, params.heat_size - 1u) * params.heats * params.stride);
            best = earlier(best, item, item_less(item, best));
        }
    }
    champions[slice * params.heats + heat] = best.x;
}
