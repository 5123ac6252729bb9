// Makes all the keys the one segment of Hybrid's first level.

struct Params {
#include count_params.wgsl
#include partition_params.wgsl
    next_row_words: u32,
}

var<storage, read_write> band_counts: array<u32>;

#include partition.wgsl
#include count.wgsl
#include next_level.wgsl

fn run(group: u32, thread: u32) {
    band_counts[UNSORTED] = 0u;
    for (var total = 0u; total < TOTALS; total++) {
        atomicStore(&next_totals[total], 0u);
    }
    if wanted_count() > 1u {
        add_segment(0u, wanted_count(), Key(0u), key_of(vec2<u32>(params.mask_low, params.mask_high)));
    }
}
