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

var<workgroup> counts: array<array<atomic<u32>, RADIX>, MAX_DIGITS>;
var<workgroup> findings: atomic<u32>;

var<private> count: u32;
var<private> found: u32;

fn note_lookalike(key: Key) {
#if FLOAT_KEYS
    found |= select(0u, FOUND_LOOKALIKE, is_nan(key) | rank_equal(key, NEGATIVE_ZERO));
#endif
}

fn note_descent(key: Key, i: u32) {
    let next = keys_in[min(i + 1u, count - 1u)];
    found |= select(0u, FOUND_DESCENT, rank_less(radix_number(next), radix_number(key)));
}

fn count_key(key: Key, digit: u32) {
    atomicAdd(&counts[digit][digit_of(key, nth_digit(digit))], 1u);
}

// Takes KEYS_PER_THREAD keys that all exist, with no branch between one and the next.
fn take_batch(first: u32) {
    var keys = array<Key, KEYS_PER_THREAD>();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        keys[k] = keys_in[first + k * WORKGROUP_SIZE];
        note_lookalike(keys[k]);
    }
    if params.copy_keys != 0u {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            keys_out[first + k * WORKGROUP_SIZE] = keys[k];
        }
    }
    if (found & FOUND_DESCENT) == 0u {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            note_descent(keys[k], first + k * WORKGROUP_SIZE);
        }
    }
    for (var digit = 0u; digit < MAX_DIGITS; digit++) { // unroll
        if digit < params.digits {
            for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
                count_key(keys[k], digit);
            }
        }
    }
}

fn take_one(i: u32) {
    let key = keys_in[i];
    note_lookalike(key);
    note_descent(key, i);
    if params.copy_keys != 0u {
        keys_out[i] = key;
    }
    for (var digit = 0u; digit < params.digits; digit++) {
        count_key(key, digit);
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
        atomicStore(&counts[i / RADIX][i % RADIX], 0u);
    }
    if thread == 0u {
        atomicStore(&findings, 0u);
    }
    workgroupBarrier();

    let end = min(start + params.rounds * batch, count);
    var first = start;
    for (; first + batch <= end; first += batch) {
        take_batch(first + thread);
    }
    for (var i = first + thread; i < end; i += WORKGROUP_SIZE) {
        take_one(i);
    }
    atomicOr(&findings, found);
    workgroupBarrier();

    for (var i = thread; i < params.digits * RADIX; i += WORKGROUP_SIZE) {
        let keys = atomicLoad(&counts[i / RADIX][i % RADIX]);
        if keys != 0u {
            atomicAdd(&tallies.histogram[i], keys);
        }
    }
    if thread == 0u {
        atomicOr(&tallies.findings, atomicLoad(&findings));
    }
}
