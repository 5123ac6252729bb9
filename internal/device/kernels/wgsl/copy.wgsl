// Copies a range of words, which need not be aligned.

struct Params {
#include common_params.wgsl
    count: u32,
    source_offset: u32,
    target_offset: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> words_in: array<u32>;
@group(0) @binding(2) var<storage, read_write> words_out: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let first = (params.first_group + group.x) * WORKGROUP_SIZE * WORDS_PER_THREAD + thread;
    // A plan copies its whole capacity, and the caller's buffer may be shorter.
    let count = min(params.count, arrayLength(&words_in) - params.source_offset);
    // All loads come before any store, so that they are in flight together.
    var held: array<u32, WORDS_PER_THREAD>;
    for (var k = 0u; k < WORDS_PER_THREAD; k++) { // unroll
        held[k] = words_in[params.source_offset + min(first + k * WORKGROUP_SIZE, count - 1u)];
    }
    for (var k = 0u; k < WORDS_PER_THREAD; k++) { // unroll
        let i = first + k * WORKGROUP_SIZE;
        if i < count {
            words_out[params.target_offset + i] = held[k];
        }
    }
}
