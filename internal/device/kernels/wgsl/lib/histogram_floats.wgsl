// What the histogram notes about floats: the range of the finite ones, a sample of
// their exponents, and the keys that tie though their bits differ.

// Of each workgroup's keys; few enough that the sum of exponents fits a word.
const SAMPLED_KEYS: u32 = 16u;

var<workgroup> greatest: atomic<u32>;
var<workgroup> least_inverted: atomic<u32>;
var<workgroup> nans: atomic<u32>;
var<workgroup> sample_sum: atomic<u32>; // how many keys, above the sum of their exponents
var<private> own_greatest: u32;
var<private> own_least: u32 = 0xffffffffu;
var<private> own_nans: u32;
var<private> nearest_negative_zero: u32 = 0xffffffffu;

fn clear_floats() {
    atomicStore(&greatest, 0u);
    atomicStore(&least_inverted, 0u);
    atomicStore(&nans, 0u);
    atomicStore(&sample_sum, 0u);
}

// High words cannot tell -0 from the least negative numbers. To suspect those too
// only costs them a short cut.
fn note_finite(key: Key) {
    let place_by_sign = high_word(key) ^ select(SIGN, 0xffffffffu, high_word(key) >= SIGN);
    own_greatest = max(own_greatest, place_by_sign);
    own_least = min(own_least, place_by_sign);
    nearest_negative_zero = min(nearest_negative_zero, high_word(key) - SIGN);
}

fn note_float(key: Key) {
    if is_unbounded(key) {
        found |= FOUND_UNBOUNDED;
        own_nans += u32(is_nan(key));
    } else {
        note_finite(key);
    }
}

// Takes the batch for finite, and starts over if it was not.
fn note_floats() {
    let before = vec2<u32>(own_least, own_greatest);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        note_finite(keys[k]);
    }
    if max(own_greatest, ~own_least) >= SIGN + INFINITY_HIGH_WORD {
        own_least = before.x;
        own_greatest = before.y;
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            note_float(keys[k]);
        }
    }
}

fn pool_floats(sample: u32, thread: u32) {
    found |= select(0u, FOUND_NEGATIVE_ZERO, nearest_negative_zero == 0u);
    atomicMax(&greatest, own_greatest);
    atomicMax(&least_inverted, ~own_least);
    if own_nans != 0u {
        atomicAdd(&nans, own_nans);
    }
    if thread < SAMPLED_KEYS {
        let key = keys_in[sample];
        if (exponent_of(key) != 0u) & !is_unbounded(key) {
            atomicAdd(&sample_sum, (1u << 16u) + exponent_of(key));
        }
    }
}

fn publish_floats() {
    atomicMax(&tallies.greatest, atomicLoad(&greatest));
    atomicMax(&tallies.least_inverted, atomicLoad(&least_inverted));
    atomicAdd(&tallies.nans, atomicLoad(&nans));
    atomicAdd(&tallies.sampled, atomicLoad(&sample_sum) >> 16u);
    atomicAdd(&tallies.exponents, atomicLoad(&sample_sum) & 0xffffu);
}
