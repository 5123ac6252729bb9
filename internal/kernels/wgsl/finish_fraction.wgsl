// A key's fraction is how far through the range of its finishing tile it lies,
// in 32 bits. Fractions never fall as ranks rise, and should be spread evenly.

var<private> lowest_rank: Key;
var<private> range_zeros: u32; // leading zeros of the highest rank less the lowest
var<private> stretch: u32;     // takes the leading 28 bits of that range to nearly 32

#if WIDE_KEYS
fn above_lowest(rank: Key) -> Key {
    return Key(rank.x - lowest_rank.x, rank.y - lowest_rank.y - u32(rank.x < lowest_rank.x));
}

fn leading_zeros(number: Key) -> u32 {
    return countLeadingZeros(number.y) + select(0u, countLeadingZeros(number.x), number.y == 0u);
}

fn leading_bits(rank: Key) -> u32 {
    let distance = above_lowest(rank);
    let top = select(distance, Key(0u, distance.x), range_zeros >= 32u);
    return (top.y << (range_zeros & 31u)) | ((top.x >> 1u) >> (31u - (range_zeros & 31u)));
}
#else
fn above_lowest(rank: Key) -> Key {
    return rank - lowest_rank;
}

fn leading_zeros(number: Key) -> u32 {
    return countLeadingZeros(number);
}

fn leading_bits(rank: Key) -> u32 {
    return above_lowest(rank) << range_zeros;
}
#endif

#if FLOAT_KEYS
// The tile that holds zero spans hundreds of exponents, though with measured data
// nearly all its keys have the top few. There, fractions follow a key's value.
#if WIDE_KEYS
const MANTISSA_BITS: u32 = 20u; // in the high word
#else
const MANTISSA_BITS: u32 = 23u;
#endif

var<private> by_value: bool;
var<private> top_exponent: u32;

fn high_word(rank: Key) -> u32 {
    return words_of(rank)[KEY_WORDS - 1u];
}

fn magnitude_of(rank: Key) -> u32 {
    return high_word(rank) ^ select(~SIGN, SIGN, high_word(rank) >= SIGN);
}

fn fraction_by_value(rank: Key) -> u32 {
    let magnitude = magnitude_of(rank);
    let mantissa = ((magnitude << (31u - MANTISSA_BITS)) | SIGN) >> 1u;
    let fixed_point = mantissa >> min(top_exponent - (magnitude >> MANTISSA_BITS), 31u);
    return fixed_point ^ select(~SIGN, SIGN, high_word(rank) >= SIGN);
}

fn choose_scale(highest_rank: Key) {
    top_exponent = max(magnitude_of(lowest_rank), magnitude_of(highest_rank)) >> MANTISSA_BITS;
    let spans_many = range_zeros < 32u - MANTISSA_BITS - 4u;
    // Two keys, since one may be close to zero.
    let early = magnitude_of(key_rank(key_at(tile_count / 4u)));
    let late = magnitude_of(key_rank(key_at(tile_count - 1u - tile_count / 4u)));
    by_value = spans_many & ((max(early, late) >> MANTISSA_BITS) + 4u > top_exponent);
}
#endif

fn measure_range() {
    let open = key_of(vec2<u32>(schedule.open_low, schedule.open_high));
    let highest_rank = key_rank(key_at(tile_count - 1u)) | open;
    lowest_rank = key_rank(key_at(0u)) & ~open;
    range_zeros = leading_zeros(above_lowest(highest_rank));
    stretch = 0xffffffffu / (leading_bits(highest_rank) >> 4u);
#if FLOAT_KEYS
    choose_scale(highest_rank);
#endif
}

// Whether that many leading bits of a fraction tell any two ranks apart.
fn fractions_are_exact(bits: u32) -> bool {
    let exact = 32u * KEY_WORDS - range_zeros <= min(bits, 28u);
#if FLOAT_KEYS
    return exact & !by_value;
#else
    return exact;
#endif
}

// Leaves each key's fraction in tags.
fn take_fractions() {
#if FLOAT_KEYS
    if by_value {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            tags[k] = fraction_by_value(key_rank(keys[k]));
        }
        return;
    }
#endif
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        tags[k] = (leading_bits(key_rank(keys[k])) >> 4u) * stretch;
    }
}
