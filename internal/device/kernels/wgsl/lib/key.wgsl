// The order of keys. Its twin in Go is package keybits.
//
// ordered_bits gives an unsigned integer that is smaller exactly when the key sorts
// earlier. Keys that tie get the same bits, so kernels compare those and move keys.
// key_with_bits undoes it, where all bits are compared and the key is no NaN or -0.

const SIGN: u32 = 0x80000000u;

#if WIDE_KEYS
fn bits_less(a: Key, b: Key) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn bits_equal(a: Key, b: Key) -> bool {
    return (a.x == b.x) & (a.y == b.y);
}

#if FLOAT_KEYS
const INFINITY_HIGH_WORD: u32 = 0x7ff00000u;

fn is_nan(key: Key) -> bool {
    return ((key.y & ~SIGN) | min(key.x, 1u)) > INFINITY_HIGH_WORD;
}

fn ordered_bits(key: Key) -> Key {
    // The sign bit plus or minus the magnitude, so that the two zeros meet.
    let negated = Key(0u - key.x, 0u - key.y - min(key.x, 1u));
    let ascending = select(Key(key.x, key.y | SIGN), negated, key.y >= SIGN);
    return select(ascending ^ Key(params.flip_low), Key(params.nan_bits), is_nan(key));
}

fn key_with_bits(bits: Key) -> Key {
    let ascending = bits ^ Key(params.flip_low);
    let negated = Key(0u - ascending.x, 0u - ascending.y - min(ascending.x, 1u));
    return select(negated, Key(ascending.x, ascending.y ^ SIGN), ascending.y >= SIGN);
}
#else
fn ordered_bits(key: Key) -> Key {
    return (key & Key(params.mask_low, params.mask_high)) ^ Key(params.flip_low, params.flip_high);
}

fn key_with_bits(bits: Key) -> Key {
    return bits ^ Key(params.flip_low, params.flip_high);
}
#endif
#else
fn bits_less(a: Key, b: Key) -> bool {
    return a < b;
}

fn bits_equal(a: Key, b: Key) -> bool {
    return a == b;
}

#if FLOAT_KEYS
const INFINITY_HIGH_WORD: u32 = 0x7f800000u;

fn is_nan(key: Key) -> bool {
    return (key & ~SIGN) > INFINITY_HIGH_WORD;
}

fn ordered_bits(key: Key) -> Key {
    // The sign bit plus or minus the magnitude, so that the two zeros meet. The sign is
    // a factor, since GPUs multiply beside their other integer work.
    let forward = params.flip_low | 1u;
    let factor = (key >> 31u) * (0u - 2u * forward) + forward;
    return select((key & ~SIGN) * factor + (SIGN ^ params.flip_low), params.nan_bits, is_nan(key));
}

fn key_with_bits(bits: Key) -> Key {
    let ascending = bits ^ params.flip_low;
    return select(0u - ascending, ascending ^ SIGN, ascending >= SIGN);
}
#else
fn ordered_bits(key: Key) -> Key {
    return (key & params.mask_low) ^ params.flip_low;
}

fn key_with_bits(bits: Key) -> Key {
    return bits ^ params.flip_low;
}
#endif
#endif
