// The leading bits of a float divide real data badly: half of all numbers between
// 0 and 1 share an exponent. So Hybrid's leading passes take their digits from the
// value in fixed point, within the range that the histogram found.

const FIRST_DIGIT: u32 = 8u;
#if WIDE_KEYS
const MANTISSA_BITS: u32 = 20u; // in the high word
#else
const MANTISSA_BITS: u32 = 23u;
#endif

var<private> top_exponent: u32;
var<private> least_value: u32; // its high word
var<private> value_bits: u32;  // that the high words need, above the least

fn exponent_of(key: Key) -> u32 {
    return (high_word(key) << 1u) >> (MANTISSA_BITS + 1u);
}

// Ordered as ranks are, with zero at the sign bit, but it parts the two zeros.
fn fixed_point(key: Key) -> Key {
    // The mantissa under its implicit one, with a bit to spare for the sign.
    let high = (shifted_left(key, 30u - MANTISSA_BITS) & 0x3fffffffu) | 0x40000000u;
    let mantissa = with_high_word(high, words_of(key).x << (30u - MANTISSA_BITS));
    let shift = min(top_exponent - exponent_of(key), 32u * KEY_WORDS - 1u);
    let magnitude = with_high_word(high >> min(shift, 31u), shifted_right(mantissa, shift));
    let mirror = select(params.flip_low, ~params.flip_low, high_word(key) >= SIGN);
    return magnitude ^ with_high_word(mirror ^ SIGN, mirror);
}

// The least or, with all low bits, the greatest float that has this place_by_sign.
fn float_at(place: u32, low_bits: u32) -> Key {
    let mirror = select(0xffffffffu, 0u, place >= SIGN);
    return with_high_word(place ^ (mirror | SIGN), low_bits ^ mirror);
}

fn load_scale() {
    let least = float_at(~atomicLoad(&tallies.least_inverted), 0u);
    let greatest = float_at(atomicLoad(&tallies.greatest), 0xffffffffu);
    top_exponent = max(exponent_of(least), exponent_of(greatest));
    let ends = vec2<u32>(high_word(fixed_point(least)), high_word(fixed_point(greatest)));
    least_value = min(ends.x, ends.y);
    value_bits = max(32u - countLeadingZeros(max(ends.x, ends.y) - least_value), 24u);
}

// Beside an infinity all other values are zero, and keys that tie must not part.
fn scale_is_usable(findings: u32) -> bool {
    return (findings & FOUND_LOOKALIKE) == 0u;
}

fn low_bit() -> u32 {
    return 32u * (KEY_WORDS - 1u) + value_bits - 8u * params.digits;
}

fn radix_number(key: Key) -> Key {
    return fixed_point(key) - with_high_word(least_value, 0u);
}

// Whether different keys have different numbers, from lowest to highest. Values
// near zero lose bits.
fn numbers_are_exact(lowest: Key, highest: Key) -> bool {
    let near_zero = 2u << MANTISSA_BITS;
    let above = high_word(lowest) + least_value >= SIGN + near_zero;
    let below = high_word(highest) < SIGN - near_zero - min(least_value, SIGN - near_zero);
    return above | below;
}
