// Counts every digit of every key in one read, ahead of OneSweep's passes, and notes
// what lets those do less.

struct Params {
#include radix_params.wgsl
#include count_params.wgsl
    rounds: u32,     // batches that each thread reads
    copy_keys: Flag, // whether to leave a copy in keys_out
}

var<storage, read> keys_in: array<Key>;
var<storage, read_write> keys_out: array<Key>;
var<storage, read_write> counters: Counters;

#include radix_state.wgsl
#include count.wgsl
#include digit.wgsl

// How many keys a thread has in flight.
export const HISTOGRAM_BATCH: u32 = 8u;
#if SPLITTERS
const KEY_DIGITS: u32 = 2u; // of a bucket
#elif HALF_KEYS
const KEY_DIGITS: u32 = 2u;
#else
const KEY_DIGITS: u32 = 4u * KEY_WORDS;
#endif

var<workgroup> counts: array<atomic<u32>, (KEY_DIGITS * RADIX)>;
var<workgroup> flags: atomic<u32>;

fn count_key(key: Key, digit: u32) {
    atomicAdd(&counts[digit * RADIX + digit_of(key, nth_digit(digit))], 1u);
}

#if HALF_KEYS
fn key_at(i: u32) -> Key { return unpacked(keys_in[i / 2u], i); }

// A thread takes both keys of each word.
fn in_batch(first: u32, thread: u32, k: u32) -> u32 { return first + 2u * (thread + k / 2u * WORKGROUP_SIZE) + k % 2u; }
fn batch_key(first: u32, thread: u32, k: u32) -> Key { return unpacked(keys_in[first / 2u + thread + k / 2u * WORKGROUP_SIZE], k); }
#else
fn key_at(i: u32) -> Key { return keys_in[i]; }
fn in_batch(first: u32, thread: u32, k: u32) -> u32 { return first + thread + k * WORKGROUP_SIZE; }
fn batch_key(first: u32, thread: u32, k: u32) -> Key { return key_at(in_batch(first, thread, k)); }
#endif

fn descent_after(key: Key, i: u32, count: u32) -> u32 {
    return select(0u, FOUND_DESCENT, bits_less(radix_number(key_at(min(i + 1u, count - 1u))), radix_number(key)));
}

fn lookalike(key: Key) -> u32 {
#if !FLOAT_KEYS
    return 0u;
#elif HALF_KEYS
    return select(0u, FOUND_LOOKALIKES, ((key & 0x7fffu) > HALF_INFINITY) | ((key & HALF) == 0x8000u));
#else
    return select(0u, FOUND_LOOKALIKES, is_nan(key) | bits_equal(key, with_high_word(SIGN, 0u)));
#endif
}

// Takes keys that all exist, with no branch between one and the next, and adds to
// the flags found so far.
fn take_batch(first: u32, thread: u32, count: u32, found_before: u32) -> u32 {
    var found = found_before;
    var keys = array<Key, HISTOGRAM_BATCH>();
    for (var k = 0u; k < HISTOGRAM_BATCH; k++) { // unroll
        keys[k] = batch_key(first, thread, k);
        found |= lookalike(keys[k]);
    }
    if params.copy_keys != 0u {
        for (var k = 0u; k < HISTOGRAM_BATCH; k++) { // unroll
            keys_out[in_batch(first, thread, k)] = keys[k];
        }
    }
    if (found & FOUND_DESCENT) == 0u {
        for (var k = 0u; k < HISTOGRAM_BATCH; k++) { // unroll
            found |= descent_after(keys[k], in_batch(first, thread, k), count);
        }
    }
    for (var digit = 0u; digit < KEY_DIGITS; digit++) { // unroll
        if digit < params.digits {
            for (var k = 0u; k < HISTOGRAM_BATCH; k++) { // unroll
                count_key(keys[k], digit);
            }
        }
    }
    return found;
}

fn take_one(i: u32, count: u32) -> u32 {
    let key = key_at(i);
    if params.copy_keys != 0u {
        keys_out[i] = key;
    }
    for (var digit = 0u; digit < params.digits; digit++) {
        count_key(key, digit);
    }
    return lookalike(key) | descent_after(key, i, count);
}

fn run(group: u32, thread: u32) {
    let count = wanted_count();
    let batch = WORKGROUP_SIZE * HISTOGRAM_BATCH;
    let start = group * params.rounds * batch;
    if start >= count {
        return;
    }
    if thread == 0u {
        atomicStore(&flags, 0u);
    }
    for (var i = thread; i < params.digits * RADIX; i += WORKGROUP_SIZE) {
        atomicStore(&counts[i], 0u);
    }
    workgroupBarrier();

    let end = min(start + params.rounds * batch, count);
    var found = 0u;
    var first = start;
    for (; first + batch <= end; first += batch) {
        found = take_batch(first, thread, count, found);
    }
    for (var i = first + thread; i < end; i += WORKGROUP_SIZE) {
        found |= take_one(i, count);
    }
    atomicOr(&flags, found);
    workgroupBarrier();

    for (var i = thread; i < params.digits * RADIX; i += WORKGROUP_SIZE) {
        let keys = atomicLoad(&counts[i]);
        if keys != 0u {
            atomicAdd(&counters.histogram[i], keys);
        }
    }
    if thread == 0u {
        atomicOr(&counters.flags, atomicLoad(&flags));
    }
}
