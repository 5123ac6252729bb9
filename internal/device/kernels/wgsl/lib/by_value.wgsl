// The leading bits of a float divide real data badly: half of all numbers between
// 0 and 1 share an exponent. So Hybrid's leading passes take their digits from the
// value in fixed point, on the scale of value_scale.wgsl.
//
// Signs are applied by multiplying, which GPUs do beside their other integer work.

const FIRST_DIGIT: u32 = 8u;

#include value_scale.wgsl

// 1 for a key that sorts after zero, and -1 for one that sorts before.
fn direction_of(key: Key) -> u32 {
    let positive = params.flip_low | 1u;
    return (high_word(key) >> 31u) * (0u - 2u * positive) + positive;
}

// The mantissa under its implicit one, with a bit to spare for the sign.
fn mantissa_of(key: Key) -> Key {
#if WIDE_KEYS
    let high = (key.y * scale.lift) | ((key.x >> (MANTISSA_BITS + 2u)) & (scale.lift - 1u));
    return Key(key.x * scale.lift, (high & ~SIGN) | scale.implicit_one);
#else
    return ((key * scale.lift) & ~SIGN) | scale.implicit_one;
#endif
}

// Ordered as the ranks of finite keys are, with both zeros at the sign bit.
fn fixed_point(key: Key) -> Key {
    let shift = min((scale.top - 2u * high_word(key)) >> (MANTISSA_BITS + 1u), scale.most_shift);
    let mantissa = mantissa_of(key);
#if WIDE_KEYS
    // Each word takes the sign by itself, so that digits need only the high one.
    let magnitude = Key(shifted_right(mantissa, shift) >> 1u, mantissa.y >> min(shift, 31u));
#else
    let magnitude = mantissa >> shift;
#endif
    return magnitude * direction_of(key) + Key(SIGN);
}

fn low_bit() -> u32 {
    return 32u * (KEY_WORDS - 1u) + scale.bits - 8u * params.digits;
}

fn radix_number(key: Key) -> Key {
    let finite = fixed_point(key) - with_high_word(scale.origin, 0u);
#if PLAIN_FLOATS
    return finite;
#else
    let infinite = (high_word(key) >> 31u) * scale.to_negative_infinity + scale.positive_infinity;
    let unbounded = with_high_word(select(infinite, params.nan_bits, is_nan(key)), 0u);
    return select(finite, unbounded, is_unbounded(key));
#endif
}

// Whether different keys have different numbers, from lowest to highest. Values
// near zero lose bits. So may 64-bit keys, but no tile is narrow enough to ask.
fn numbers_are_exact(lowest: Key, highest: Key) -> bool {
    let near_zero = 2u << MANTISSA_BITS;
    let above = high_word(lowest) + scale.origin >= SIGN + near_zero;
    let below = high_word(highest) < SIGN - near_zero - min(scale.origin, SIGN - near_zero);
    return above | below;
}
