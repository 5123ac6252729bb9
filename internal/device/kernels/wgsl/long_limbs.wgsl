// Copies out one limb of each long key, to be sorted with the key's index.

struct Params {
#include count_params.wgsl
    key_words: u32,
    word: u32,     // the limb's lower one
    numbers: Flag, // to start the indices, and not to follow them
}

var<storage, read> keys_in: array<u32>;
var<storage, read_write> indices: array<u32>;
var<storage, read_write> limbs: array<vec2<u32>>;

#include count.wgsl
#include batch.wgsl
#include long_key.wgsl

fn run(group: u32, thread: u32) {
    let count = wanted_count();
    // All loads come before any store, so that they are in flight together.
    var held = array<vec2<u32>, BATCH>();
    for (var k = 0u; k < BATCH; k++) { // unroll
        var index = in_batch(group, thread, k);
        if index < count {
            if params.numbers == 0u {
                index = indices[index];
            }
            held[k] = limb_of(index, params.word);
        }
    }
    for (var k = 0u; k < BATCH; k++) { // unroll
        let i = in_batch(group, thread, k);
        if i < count {
            limbs[i] = held[k];
            if params.numbers != 0u {
                indices[i] = i;
            }
        }
    }
}
