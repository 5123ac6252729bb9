// The number whose digits a radix pass sorts by: a key's rank, its bucket, or its
// value in fixed point. It never falls as the rank rises.

#include key.wgsl
#include key_words.wgsl
#if FLOAT_KEYS
#include float_parts.wgsl
#endif

#if BY_VALUE
#include by_value.wgsl
#else
// Where this number's digits start among those of the histogram.
const FIRST_DIGIT: u32 = 0u;

fn load_scale() {}

fn low_bit() -> u32 {
#if FLOAT_KEYS
    return 0u; // as the parameter is, but a constant makes the histogram's shifts constant
#else
    return params.low_bit;
#endif
}

#if SPLITTERS
var<storage, read> splitters: array<Key>;

// How many splitters do not exceed the key.
fn radix_number(key: Key) -> Key {
    let rank = ordered_bits(key);
    var low = 0u;
    var high = params.splitter_count;
    while low < high {
        let middle = (low + high) >> 1u;
        if bits_less(rank, ordered_bits(splitters[middle])) {
            high = middle;
        } else {
            low = middle + 1u;
        }
    }
    return key_of(vec2<u32>(low, 0u));
}
#else
fn radix_number(key: Key) -> Key {
    return ordered_bits(key);
}
#endif
#endif

// How to take one digit from a key. Kernels work this out once, not for each key.
struct Digit {
    shift: u32,
    mask: u32,
    flip: u32,
}

fn nth_digit(n: u32) -> Digit {
    let shift = low_bit() + 8u * n;
    let mask = shifted_right(key_of(vec2<u32>(params.mask_low, params.mask_high)), shift);
    let flip = shifted_right(key_of(vec2<u32>(params.flip_low, params.flip_high)), shift);
    return Digit(shift, mask & 255u, flip & 255u);
}

fn digit_of(key: Key, digit: Digit) -> u32 {
#if PLAIN_INTEGERS
    // ordered_bits masks and flips, which is cheaper to do after the shift.
    return (shifted_right(key, digit.shift) & digit.mask) ^ digit.flip;
#else
#if BY_VALUE
    return (high_word(radix_number(key)) >> (digit.shift & 31u)) & 255u;
#else
    return shifted_right(radix_number(key), digit.shift) & 255u;
#endif
#endif
}
