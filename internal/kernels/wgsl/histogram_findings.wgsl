// What the histogram notes on its way, for the fields of Tallies with these names.

var<workgroup> findings: atomic<u32>;
var<private> found: u32;
#if FLOAT_KEYS
var<workgroup> greatest: atomic<u32>;
var<workgroup> least_inverted: atomic<u32>;
var<private> own_greatest: u32;
var<private> own_least: u32 = 0xffffffffu;
var<private> nearest_negative_zero: u32 = 0xffffffffu;
#endif

fn clear_findings() {
    atomicStore(&findings, 0u);
#if FLOAT_KEYS
    atomicStore(&greatest, 0u);
    atomicStore(&least_inverted, 0u);
#endif
}

fn note_float(key: Key) {
#if FLOAT_KEYS
    let place_by_sign = high_word(key) ^ select(SIGN, 0xffffffffu, high_word(key) >= SIGN);
    own_greatest = max(own_greatest, place_by_sign);
    own_least = min(own_least, place_by_sign);
    nearest_negative_zero = min(nearest_negative_zero, high_word(key) - SIGN);
#endif
}

fn note_descent(key: Key, i: u32) {
    let next = keys_in[min(i + 1u, count - 1u)];
    found |= select(0u, FOUND_DESCENT, rank_less(radix_number(next), radix_number(key)));
}

fn pool_findings() {
#if FLOAT_KEYS
    // High words cannot tell NaNs from infinities, nor -0 from the least negative
    // numbers. To suspect those too only costs them a short cut.
    let unbounded = max(own_greatest, ~own_least) >= SIGN + INFINITY_HIGH_WORD;
    found |= select(0u, FOUND_LOOKALIKE, unbounded | (nearest_negative_zero == 0u));
    atomicMax(&greatest, own_greatest);
    atomicMax(&least_inverted, ~own_least);
#endif
    atomicOr(&findings, found);
}

fn publish_findings() {
    atomicOr(&tallies.findings, atomicLoad(&findings));
#if FLOAT_KEYS
    atomicMax(&tallies.greatest, atomicLoad(&greatest));
    atomicMax(&tallies.least_inverted, atomicLoad(&least_inverted));
#endif
}
