// Writes the first k of each slice's sorted indices, as positions along the axis.

struct Params {
#include top_params.wgsl
    sorted_length: u32,
    sorted_stride: u32,
}

#include axis.wgsl

var<storage, read> sorted: array<u32>;
var<storage, read_write> results: array<u32>;

fn run(workgroup: u32, thread: u32) {
    let i = workgroup * WORKGROUP_SIZE + thread;
    if i >= params.slices * params.k {
        return;
    }
    let result = place_of(i, params.k, params.stride);
    let start = slice_start(result.slice, params.sorted_length, params.sorted_stride);
    results[i] = place_of(sorted[start + result.position * params.sorted_stride], params.length, params.stride).position;
}
