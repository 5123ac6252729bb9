// What the histogram notes on its way, for the fields of Tallies with these names.

var<workgroup> findings: atomic<u32>;
var<private> found: u32;
#if FLOAT_KEYS
var<workgroup> greatest: atomic<u32>;
var<workgroup> least_inverted: atomic<u32>;
var<private> own_greatest: u32;
var<private> own_least_inverted: u32;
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
    found |= select(0u, FOUND_LOOKALIKE, is_nan(key) | rank_equal(key, NEGATIVE_ZERO));
    let place_by_sign = high_word(key) ^ select(SIGN, 0xffffffffu, high_word(key) >= SIGN);
    own_greatest = max(own_greatest, place_by_sign);
    own_least_inverted = max(own_least_inverted, ~place_by_sign);
#endif
}

fn note_descent(key: Key, i: u32) {
    let next = keys_in[min(i + 1u, count - 1u)];
    found |= select(0u, FOUND_DESCENT, rank_less(radix_number(next), radix_number(key)));
}

fn pool_findings() {
    atomicOr(&findings, found);
#if FLOAT_KEYS
    atomicMax(&greatest, own_greatest);
    atomicMax(&least_inverted, own_least_inverted);
#endif
}

fn publish_findings() {
    atomicOr(&tallies.findings, atomicLoad(&findings));
#if FLOAT_KEYS
    atomicMax(&tallies.greatest, atomicLoad(&greatest));
    atomicMax(&tallies.least_inverted, atomicLoad(&least_inverted));
#endif
}
