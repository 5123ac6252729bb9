// Copies elements, a chunk at a time.

struct Params {
#include count_params.wgsl
    indexed: Flag, // in the order that indices give, and not as they lie
}

var<storage, read> indices: array<u32>;
var<storage, read> chunks_in: array<Chunk>;
var<storage, read_write> chunks_out: array<Chunk>;

#include count.wgsl
#include batch.wgsl

fn run(group: u32, thread: u32) {
    let count = wanted_count() * CHUNKS;
    if in_batch(group, thread, 0u) >= count {
        return;
    }
    // All loads come before any store, so that they are in flight together.
    var held = array<Chunk, BATCH>();
    for (var k = 0u; k < BATCH; k++) { // unroll
        var n = min(in_batch(group, thread, k), count - 1u);
        if params.indexed != 0u {
            n = indices[n / CHUNKS] * CHUNKS + n % CHUNKS;
        }
        held[k] = chunks_in[n];
    }
    for (var k = 0u; k < BATCH; k++) { // unroll
        if in_batch(group, thread, k) < count {
            chunks_out[in_batch(group, thread, k)] = held[k];
        }
    }
}
