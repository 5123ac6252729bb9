// Writes the first k of each slice's sorted indices, as positions along the axis.

struct Params {
#include top_params.wgsl
    sorted_length: u32,
    sorted_stride: u32,
#if WRITES_KEYS
    key_words: u32,
#endif
}

#include axis.wgsl

var<storage, read> sorted: array<u32>;
var<storage, read_write> results: array<u32>;

#if WRITES_KEYS
var<storage, read> keys_in: array<u32>;
#if HALF_KEYS
#include half_output.wgsl

fn write_key(result: u32, address: u32) {
    store_half(result, half_in(keys_in[address / 2u], address));
}
#else
var<storage, read_write> keys_out: array<u32>;

fn write_key(result: u32, address: u32) {
    for (var word = 0u; word < params.key_words; word++) {
        keys_out[result * params.key_words + word] = keys_in[address * params.key_words + word];
    }
}
#endif

#endif
#if UNEVEN
#include deals.wgsl

fn share_start(deal: Deal) -> u32 { return deal.first_result; }

// These indices are flat.
fn run(workgroup: u32, thread: u32) {
    let i = workgroup * WORKGROUP_SIZE + thread;
    let slice = find_deal(i);
    if slice == params.slices {
        return;
    }
    let address = sorted[deals[slice].first_candidate + i - deals[slice].first_result];
    results[i] = address;
#if WRITES_KEYS
    write_key(i, address);
#endif
}
#else
fn run(workgroup: u32, thread: u32) {
    let i = workgroup * WORKGROUP_SIZE + thread;
    if i >= params.slices * params.k {
        return;
    }
    let result = place_of(i, params.k, params.stride);
    let start = slice_start(result.slice, params.sorted_length, params.sorted_stride);
    results[i] = place_of(sorted[start + result.position * params.sorted_stride], params.length, params.stride).position;
#if WRITES_KEYS
    write_key(i, sorted[start + result.position * params.sorted_stride]);
#endif
}
#endif
