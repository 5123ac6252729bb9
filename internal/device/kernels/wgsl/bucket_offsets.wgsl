// Finds where each bucket starts in the result of a multisplit, where the starts of
// one digit do not already say.

struct Params {
#include radix_params.wgsl
    count: u32,
    buckets: u32,
}

#include digit.wgsl

var<storage, read> keys: array<Key>;
var<storage, read_write> offsets: array<u32>;
#if COUNTED
var<storage, read> count_in: array<u32>;
#endif

fn bucket_of(key: Key) -> u32 {
    var bucket = 0u;
    for (var digit = 0u; digit < 2u; digit++) { // unroll
        if digit < params.digits {
            bucket |= digit_of(key, nth_digit(digit)) << (8u * digit);
        }
    }
    return bucket;
}

fn run(group: u32, thread: u32) {
    let bucket = group * WORKGROUP_SIZE + thread;
    if bucket > params.buckets {
        return;
    }
    var low = 0u;
    var high = params.count;
#if COUNTED
    high = min(high, count_in[0]);
#endif
    while low < high {
        let middle = (low + high) >> 1u;
        if bucket_of(keys[middle]) < bucket {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    offsets[bucket] = low;
}
