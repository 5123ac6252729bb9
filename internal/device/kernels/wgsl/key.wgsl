// The order of keys. Its twin in Go is package keybits.
//
// key_rank gives an unsigned integer that is smaller exactly when the key sorts
// earlier. Keys that tie get one rank, so kernels compare ranks and move keys.

const SIGN: u32 = 0x80000000u;

#if WIDE_KEYS
fn rank_less(a: Key, b: Key) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn rank_equal(a: Key, b: Key) -> bool {
    return (a.x == b.x) & (a.y == b.y);
}

#if FLOAT_KEYS
const INFINITY_HIGH_WORD: u32 = 0x7ff00000u;

fn is_nan(key: Key) -> bool {
    return ((key.y & ~SIGN) | min(key.x, 1u)) > INFINITY_HIGH_WORD;
}

fn key_rank(key: Key) -> Key {
    // The sign bit plus or minus the magnitude, so that the two zeros meet.
    let negated = Key(0u - key.x, 0u - key.y - min(key.x, 1u));
    let ascending = select(Key(key.x, key.y | SIGN), negated, key.y >= SIGN);
    return select(ascending ^ Key(params.flip_low), Key(params.nan_rank), is_nan(key));
}
#else
fn key_rank(key: Key) -> Key {
    return (key & Key(params.mask_low, params.mask_high)) ^ Key(params.flip_low, params.flip_high);
}
#endif
#else
fn rank_less(a: Key, b: Key) -> bool {
    return a < b;
}

fn rank_equal(a: Key, b: Key) -> bool {
    return a == b;
}

#if FLOAT_KEYS
const INFINITY_HIGH_WORD: u32 = 0x7f800000u;

fn is_nan(key: Key) -> bool {
    return (key & ~SIGN) > INFINITY_HIGH_WORD;
}

fn key_rank(key: Key) -> Key {
    // The sign bit plus or minus the magnitude, so that the two zeros meet.
    let ascending = select(key | SIGN, 0u - key, key >= SIGN);
    return select(ascending ^ params.flip_low, params.nan_rank, is_nan(key));
}

// Undoes key_rank, for a key that is neither a NaN nor -0.
fn key_with_rank(rank: Key) -> Key {
    let ascending = rank ^ params.flip_low;
    return select(0u - ascending, ascending ^ SIGN, ascending >= SIGN);
}
#else
fn key_rank(key: Key) -> Key {
    return (key & params.mask_low) ^ params.flip_low;
}

// Undoes key_rank, where all bits are compared.
fn key_with_rank(rank: Key) -> Key {
    return rank ^ params.flip_low;
}
#endif
#endif
