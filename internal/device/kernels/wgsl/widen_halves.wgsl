// Gives each 16-bit key a word, for the kernels that move no halves.

struct Params {
#include count_params.wgsl
    spread: Flag, // whether each already has the low half of a word
}

var<storage, read> keys_in: array<u32>;
var<storage, read_write> keys_out: array<u32>;

#include count.wgsl
#include batch.wgsl
#include half_input.wgsl

fn run(group: u32, thread: u32) {
    let count = wanted_count();
    for (var k = 0u; k < BATCH; k++) { // unroll
        let i = in_batch(group, thread, k);
        if i < count {
            keys_out[i] = widened_at(i << params.spread);
        }
    }
}
