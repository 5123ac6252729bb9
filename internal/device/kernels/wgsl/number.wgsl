// Starts a permutation whose length is on the device.

struct Params {
#include count_params.wgsl
}

var<storage, read_write> indices: array<u32>;

#include count.wgsl
#include batch.wgsl

fn run(group: u32, thread: u32) {
    let count = wanted_count();
    for (var k = 0u; k < BATCH; k++) { // unroll
        let i = in_batch(group, thread, k);
        if i < count {
            indices[i] = i;
        }
    }
}
