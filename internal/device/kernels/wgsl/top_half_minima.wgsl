// top_minima for 16-bit keys, which are dealt a word at a time. The stride is 1, slices start on
// a word, and group_size is even.

struct Params {
#include top_params.wgsl
}

#include packed.wgsl
#include half_order.wgsl
#include batch.wgsl

var<storage, read> keys_in: array<u32>;
var<storage, read_write> minima: array<u32>;

fn run(workgroup: u32, thread: u32) {
    let group = workgroup * WORKGROUP_SIZE + thread;
    if group >= params.slices * params.groups {
        return;
    }
    let first = group / params.groups * params.length / 2u + group % params.groups;
    let words = params.group_size / 2u;

    // Ordered bits above the number of a member, which breaks ties.
    var least = 0xffffffffu;
    for (var done = 0u; done < words; done += BATCH) {
        for (var k = 0u; k < BATCH; k++) { // unroll
            let word = min(done + k, words - 1u);
            let bits = ordered_halves(keys_in[first + word * params.groups]);
            least = min(least, min((bits << 16u) + 2u * word, (bits & ~HALF) + 2u * word + 1u));
        }
    }
    minima[group] = 2u * (first + (least & HALF) / 2u * params.groups) + least % 2u;
}
