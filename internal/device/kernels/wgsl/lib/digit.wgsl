// The number whose digits a radix pass sorts by: a key's ordered bits, or its bucket.

#include key.wgsl
#include key_words.wgsl

#if SPLITTERS
var<storage, read> splitters: array<Key>;

// How many splitters do not exceed the key.
fn radix_number(key: Key) -> Key {
    let bits = ordered_bits(key);
    var low = 0u;
    var high = params.splitter_count;
    while low < high {
        let middle = (low + high) >> 1u;
        if bits_less(bits, ordered_bits(splitters[middle])) {
            high = middle;
        } else {
            low = middle + 1u;
        }
    }
    return key_of(vec2<u32>(low, 0u));
}
#elif HALF_KEYS
#include packed.wgsl
#include half_order.wgsl

// Between the passes a 16-bit key has a word, where its ordered bits lie above its own.
fn unpacked(word: u32, address: u32) -> Key {
    return (half_in(ordered_halves(word), address) << 16u) | half_in(word, address);
}

fn radix_number(key: Key) -> Key {
    return key & ~HALF;
}
#else
fn radix_number(key: Key) -> Key {
    return ordered_bits(key);
}
#endif

// How to take one digit from a key. Kernels work this out once, not for each key.
struct Digit {
    shift: u32,
    mask: u32,
    flip: u32,
}

fn nth_digit(n: u32) -> Digit {
#if FLOAT_KEYS
#if HALF_KEYS
    let shift = 16u + 8u * n;
#else
    let shift = 8u * n; // low_bit is zero, and a constant makes the histogram's shifts constant
#endif
#else
    let shift = params.low_bit + 8u * n;
#endif
    let mask = shifted_right(key_of(vec2<u32>(params.mask_low, params.mask_high)), shift);
    let flip = shifted_right(key_of(vec2<u32>(params.flip_low, params.flip_high)), shift);
    return Digit(shift, mask & 255u, flip & 255u);
}

fn digit_of(key: Key, digit: Digit) -> u32 {
#if HALF_KEYS
    return (key >> digit.shift) & 255u;
#elif PLAIN_INTEGERS
    // ordered_bits masks and flips, which is cheaper to do after the shift.
    return (shifted_right(key, digit.shift) & digit.mask) ^ digit.flip;
#else
    return shifted_right(radix_number(key), digit.shift) & 255u;
#endif
}
