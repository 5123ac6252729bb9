// What a restated function does with the bits of floats, since a device may flush subnormal
// numbers, assume that nothing is a NaN, and only approximate quotients and roots. RESTATED
// stands for the function's name.

fn RESTATED_rank(x: u32) -> i32 {
    let magnitude = bitcast<i32>(x & 0x7fffffffu);
    return select(magnitude, -magnitude, x >= 0x80000000u);
}

fn RESTATED_ordered(x: u32, y: u32) -> bool {
    return max(x & 0x7fffffffu, y & 0x7fffffffu) <= 0x7f800000u;
}

// The lesser that is no NaN, where -0 is less than 0.
fn RESTATED_min(x: u32, y: u32) -> u32 {
    let lesser = select(min(x, y), max(x, y), (x | y) >= 0x80000000u);
    return select(y, select(x, lesser, RESTATED_ordered(y, y)), RESTATED_ordered(x, x));
}

fn RESTATED_exponent(x: u32) -> u32 { return (x >> 23u) & 0xffu; }
fn RESTATED_significand(x: u32) -> u32 { return (x & 0x7fffffu) | 0x800000u; }
fn RESTATED_is_normal(exponent: u32) -> bool { return exponent - 1u < 254u; }

// Long division, a byte at a time. No quotient lies halfway between two floats.
fn RESTATED_divide(x: u32, y: u32) -> u32 {
    let divisor = RESTATED_significand(y);
    let shift = u32(RESTATED_significand(x) < divisor);
    let exponent = RESTATED_exponent(x) - RESTATED_exponent(y) + 127u - shift;
    let high = RESTATED_significand(x) << (7u + shift);
    let middle = (high % divisor) << 8u;
    let low = (middle % divisor) << 8u;
    let quotient = ((high / divisor) << 16u) + ((middle / divisor) << 8u) + low / divisor + u32(2u * (low % divisor) > divisor);
    return select(
        bitcast<u32>(bitcast<f32>(x) / bitcast<f32>(y)),
        ((x ^ y) & 0x80000000u) | (((exponent - 1u) << 23u) + quotient),
        RESTATED_is_normal(RESTATED_exponent(x)) & RESTATED_is_normal(RESTATED_exponent(y)) & RESTATED_is_normal(exponent),
    );
}

// The squares overflow, but their difference does not.
fn RESTATED_excess(significand: u32, root: i32) -> i32 {
    return bitcast<i32>((significand << 23u) - u32(root) * u32(root));
}

// Corrects the device's root by a step of Newton's method, and then by at most one.
fn RESTATED_sqrt(x: u32) -> u32 {
    let significand = RESTATED_significand(x) << (1u - RESTATED_exponent(x) % 2u);
    var root = i32(sqrt(f32(significand) * 8388608.0f));
    root += i32(round(f32(RESTATED_excess(significand, root)) / f32(2i * root)));
    let excess = RESTATED_excess(significand, root);
    root += i32(excess > root) - i32(excess <= -root);
    return select(
        bitcast<u32>(sqrt(bitcast<f32>(x))),
        (((RESTATED_exponent(x) + 125u) / 2u) << 23u) + bitcast<u32>(root),
        RESTATED_is_normal(x >> 23u),
    );
}

