// Counts every digit of every key in one read, and notes what lets later
// kernels do less: sorted input, and floats that are alone in their rank.

struct Params {
#include radix_params.wgsl
    capacity: u32,
    count_on_device: u32,
    rounds: u32,    // batches of KEYS_PER_THREAD that each thread reads
    copy_keys: u32, // whether to leave a copy in keys_out
}

#include radix_state.wgsl
#include radix_count.wgsl
#include digit.wgsl

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> keys_in: array<Key>;
@group(0) @binding(2) var<storage, read_write> keys_out: array<Key>;
@group(0) @binding(5) var<storage, read_write> tallies: Tallies;

var<workgroup> counts: array<atomic<u32>, COUNTERS>;
var<workgroup> findings: atomic<u32>;

var<private> count: u32;
var<private> found: u32;
var<private> numbers: array<Key, KEYS_PER_THREAD>;

fn load_batch(first: u32) {
    var keys: array<Key, KEYS_PER_THREAD>;
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        keys[k] = keys_in[min(first + k * WORKGROUP_SIZE, count - 1u)];
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        numbers[k] = radix_number(keys[k]);
#if FLOAT_KEYS
        found |= select(0u, FOUND_LOOKALIKE, is_nan(keys[k]) | rank_equal(keys[k], NEGATIVE_ZERO));
#endif
    }
    if params.copy_keys != 0u {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            if first + k * WORKGROUP_SIZE < count {
                keys_out[first + k * WORKGROUP_SIZE] = keys[k];
            }
        }
    }
}

fn look_for_descent(first: u32) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let next = keys_in[min(first + k * WORKGROUP_SIZE + 1u, count - 1u)];
        found |= select(0u, FOUND_DESCENT, rank_less(radix_number(next), numbers[k]));
    }
}

fn count_batch(first: u32) {
    let remaining = count - first;
    for (var digit = 0u; digit < MAX_DIGITS; digit++) { // unroll
        if digit < params.digits {
            for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
                if k * WORKGROUP_SIZE < remaining {
                    atomicAdd(&counts[digit * RADIX + digit_at(numbers[k], digit_shift(digit))], 1u);
                }
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    count = wanted_count();
    let batch = WORKGROUP_SIZE * KEYS_PER_THREAD;
    let start = (params.first_group + group.x) * params.rounds * batch;
    if start >= count {
        return;
    }
    for (var i = thread; i < params.digits * RADIX; i += WORKGROUP_SIZE) {
        atomicStore(&counts[i], 0u);
    }
    if thread == 0u {
        atomicStore(&findings, 0u);
    }
    workgroupBarrier();

    let end = min(start + params.rounds * batch, count);
    for (var first = start + thread; first < end; first += batch) {
        load_batch(first);
        if (found & FOUND_DESCENT) == 0u {
            look_for_descent(first);
        }
        count_batch(first);
    }
    atomicOr(&findings, found);
    workgroupBarrier();

    for (var i = thread; i < params.digits * RADIX; i += WORKGROUP_SIZE) {
        let keys = atomicLoad(&counts[i]);
        if keys != 0u {
            atomicAdd(&tallies.histogram[i], keys);
        }
    }
    if thread == 0u {
        atomicOr(&tallies.findings, atomicLoad(&findings));
    }
}
