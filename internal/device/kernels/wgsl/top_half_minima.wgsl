// top_minima for 16-bit keys, where a thread takes the two groups that share its words. One key at
// a time, halves would cost more arithmetic than 32-bit keys, and gain nothing from their size.
// The stride is 1, slices start on a word, and groups is even.

struct Params {
#include top_params.wgsl
}

#include packed.wgsl
#include batch.wgsl

var<storage, read> keys_in: array<u32>;
var<storage, read_write> minima: array<u32>;

const BOTH: u32 = 0x10001u;

// The high halves of what ordered_bits gives for both keys of a word, once widened.
fn ordered_halves(word: u32) -> u32 {
    let flip = (params.flip_low >> 16u) * BOTH;
#if FLOAT_KEYS
    let magnitudes = word & 0x7fff7fffu;
    let negative = ((word >> 15u) & BOTH) * 0x7fffu;
    let ascending = (magnitudes ^ negative) + (0x80008000u - negative);
    let nan = (((magnitudes + (0x7fffu - HALF_INFINITY) * BOTH) >> 15u) & BOTH) * HALF;
    return ((ascending ^ flip) & ~nan) | (params.nan_bits & nan);
#else
    return (word & ((params.mask_low >> 16u) * BOTH)) ^ flip;
#endif
}

fn run(workgroup: u32, thread: u32) {
    let group = 2u * (workgroup * WORKGROUP_SIZE + thread);
    if group >= params.slices * params.groups {
        return;
    }
    let first = group / params.groups * params.length + group % params.groups;

    // Ordered bits above the number of a member, which breaks ties.
    var least = vec2<u32>(0xffffffffu);
    for (var done = 0u; done < params.group_size; done += BATCH) {
        for (var k = 0u; k < BATCH; k++) { // unroll
            let member = min(done + k, params.group_size - 1u);
            let bits = ordered_halves(keys_in[first / 2u + member * (params.groups / 2u)]);
            least = min(least, vec2<u32>(bits << 16u, bits & ~HALF) | vec2<u32>(member));
        }
    }
    minima[group] = first + (least.x & HALF) * params.groups;
    minima[group + 1u] = first + 1u + (least.y & HALF) * params.groups;
}
