// The fields of a float's high word.

#if WIDE_KEYS
const MANTISSA_BITS: u32 = 20u;
#else
const MANTISSA_BITS: u32 = 23u;
#endif

fn exponent_of(key: Key) -> u32 {
    return (high_word(key) << 1u) >> (MANTISSA_BITS + 1u);
}

// An infinity or a NaN.
fn is_unbounded(key: Key) -> bool {
    return 2u * high_word(key) >= 2u * INFINITY_HIGH_WORD;
}
