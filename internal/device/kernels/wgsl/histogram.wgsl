// Counts every digit of every key in one read, and notes what lets later
// kernels do less: sorted input, floats that are alone in their rank, and their
// range.
//
// Hybrid reads floats up to three times: with no digits, for their range; by value;
// and by rank, only if the leading passes and the finish did not sort them.

struct Params {
#include radix_params.wgsl
    capacity: u32,
    count_on_device: Flag,
    rounds: u32,    // batches of KEYS_PER_THREAD that each thread reads
    copy_keys: Flag, // whether to leave a copy in keys_out
    occasion: u32,
}

// Values of Params.occasion. The last two name where the unsorted keys must be.
export const ALWAYS: u32 = 0u;
export const UNFINISHED_AT_HOME: u32 = 1u;
export const UNFINISHED_IN_SPARE: u32 = 2u;

#include radix_state.wgsl
#include radix_count.wgsl
#include digit.wgsl
#include broadcast.wgsl

var<storage, read> keys_in: array<Key>;
var<storage, read_write> keys_out: array<Key>;
var<storage, read_write> tallies: Tallies;
var<storage, read> schedule: Schedule;

var<workgroup> counts: array<array<atomic<u32>, RADIX>, MAX_DIGITS>;

var<private> count: u32;
var<private> keys: array<Key, KEYS_PER_THREAD>; // a batch

#if !BY_VALUE
#include histogram_findings.wgsl
#endif

fn count_key(key: Key, digit: u32) {
    atomicAdd(&counts[digit][digit_of(key, nth_digit(digit))], 1u);
}

// Takes KEYS_PER_THREAD keys that all exist, with no branch between one and the next.
fn take_batch(first: u32) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        keys[k] = keys_in[first + k * WORKGROUP_SIZE];
    }
#if !BY_VALUE
    note_floats();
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
#endif
    if params.digits == MAX_DIGITS {
        for (var digit = 0u; digit < MAX_DIGITS; digit++) { // unroll
            for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
                count_key(keys[k], digit);
            }
        }
        return;
    }
    for (var digit = 0u; digit < params.digits; digit++) {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            count_key(keys[k], digit);
        }
    }
}

fn take_one(i: u32) {
    let key = keys_in[i];
#if !BY_VALUE
    note_float(key);
    note_descent(key, i);
    if params.copy_keys != 0u {
        keys_out[i] = key;
    }
#endif
    for (var digit = 0u; digit < params.digits; digit++) {
        count_key(key, digit);
    }
}

fn is_needed() -> bool {
#if !BY_VALUE
    if params.occasion == ALWAYS {
        return true;
    }
#endif
    let known = atomicLoad(&tallies.findings);
    let unsorted = (known & FOUND_DESCENT) != 0u;
#if BY_VALUE
    return unsorted & scale_is_usable(known);
#else
    let unfinished = (schedule.finish_stride == 0u) | ((known & FOUND_UNFINISHED) != 0u);
    return unsorted & unfinished & (params.occasion == select(UNFINISHED_AT_HOME, UNFINISHED_IN_SPARE, schedule.in_spare != 0u));
#endif
}

fn run(group: u32, thread: u32) {
    count = wanted_count();
    let batch = WORKGROUP_SIZE * KEYS_PER_THREAD;
    let start = group * params.rounds * batch;
    if broadcast(thread, u32((start < count) & is_needed())) == 0u {
        return;
    }
    load_scale();
#if !BY_VALUE
    if thread == 0u {
        clear_findings();
    }
#endif
    for (var i = thread; i < params.digits * RADIX; i += WORKGROUP_SIZE) {
        atomicStore(&counts[i / RADIX][i % RADIX], 0u);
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
#if !BY_VALUE
    pool_findings(start, thread);
#endif
    workgroupBarrier();

    for (var i = thread; i < params.digits * RADIX; i += WORKGROUP_SIZE) {
        let keys = atomicLoad(&counts[i / RADIX][i % RADIX]);
        if keys != 0u {
            atomicAdd(&tallies.histogram[FIRST_DIGIT * RADIX + i], keys);
        }
    }
#if !BY_VALUE
    if thread == 0u {
        publish_findings();
    }
#endif
}
