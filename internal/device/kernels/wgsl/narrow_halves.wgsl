// Packs widened keys again. After an odd number, the rest of the last word stays as it is.

struct Params {
#include count_params.wgsl
}

var<storage, read> keys_in: array<u32>;
var<storage, read_write> keys_out: array<u32>;

#include count.wgsl
#include batch.wgsl
#include half.wgsl

fn run(group: u32, thread: u32) {
    let count = wanted_count();
    for (var k = 0u; k < BATCH; k++) { // unroll
        let word = in_batch(group, thread, k);
        if 2u * word + 1u < count {
            keys_out[word] = narrowed(keys_in[2u * word]) | (narrowed(keys_in[2u * word + 1u]) << 16u);
        } else if 2u * word < count {
            keys_out[word] = narrowed(keys_in[2u * word]) | (keys_out[word] & ~HALF);
        }
    }
}
