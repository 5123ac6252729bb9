// Fits the numbers of by_value.wgsl to what the histogram found. Every kernel of a
// sort works out the same scale.
//
// Their high words run: NaNs, an infinity, the finite keys, the other infinity. NaNs
// may come last instead. They have the first two digits to themselves, so the passes
// leave them in order however many they are, and the finish can skip them.

struct Scale {
    // How a key becomes a magnitude.
    lift: u32,
    implicit_one: u32,
    top: u32, // the greatest exponent, in a doubled high word, above ones
    most_shift: u32,
    // Where its high word then lies.
    origin: u32,
    bits: u32,
    positive_infinity: u32,
    to_negative_infinity: u32,
}

var<private> scale: Scale;

// If keys are typically this many octaves below the greatest, their values crowd
// near zero. Their bits, which are nearly a logarithm, then divide them better.
const MOST_OCTAVES: u32 = 8u;

// The least or, with all low bits, the greatest float that has this place_by_sign.
fn float_at(place: u32, low_bits: u32) -> Key {
    let mirror = select(0xffffffffu, 0u, place >= SIGN);
    return with_high_word(place ^ (mirror | SIGN), low_bits ^ mirror);
}

fn choose_magnitudes(top_exponent: u32, unbounded: bool) {
    let sampled = atomicLoad(&tallies.sampled);
    let by_bits = top_exponent * sampled - atomicLoad(&tallies.exponents) > MOST_OCTAVES * sampled;
    scale.lift = select(1u << (30u - MANTISSA_BITS), 1u, by_bits);
    scale.implicit_one = select(1u << 30u, 0u, by_bits);
    scale.most_shift = select(32u * KEY_WORDS - 1u, 0u, by_bits);
    // A zero must shift to nothing, and unbounded keys need room at the ends.
    let top = max(top_exponent + u32(unbounded), scale.most_shift);
    scale.top = ((top + 1u) << (MANTISSA_BITS + 1u)) - 1u;
}

fn load_scale() {
    let least = float_at(~atomicLoad(&tallies.least_inverted), 0u);
    let greatest = float_at(atomicLoad(&tallies.greatest), 0xffffffffu);
    let unbounded = (atomicLoad(&tallies.findings) & FOUND_UNBOUNDED) != 0u;
    choose_magnitudes(max(exponent_of(least), exponent_of(greatest)), unbounded);

    let ends = vec2<u32>(high_word(fixed_point(least)), high_word(fixed_point(greatest)));
    let range = max(ends.x, ends.y) - min(ends.x, ends.y);
    // At least the two infinities and a 65,536th of the whole.
    let margin = select(0u, (range >> 14u) + 514u, unbounded);
    scale.bits = max(32u - countLeadingZeros(range + margin), 24u);
    let first_infinity = (1u << (scale.bits - 16u)) & ~params.nan_bits;
    scale.origin = min(ends.x, ends.y) - select(0u, first_infinity + 1u, unbounded);

    let falling = params.flip_low != 0u;
    scale.positive_infinity = first_infinity + select(range + 2u, 0u, falling);
    scale.to_negative_infinity = select(0u - (range + 2u), range + 2u, falling);
}

fn scale_is_usable(findings: u32) -> bool {
#if PLAIN_FLOATS
    return (findings & (FOUND_UNBOUNDED | FOUND_NEGATIVE_ZERO)) == 0u;
#else
    return atomicLoad(&tallies.greatest) != 0u; // some key is finite
#endif
}
