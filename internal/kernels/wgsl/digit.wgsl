// The number whose digits a radix pass sorts by: a key's rank, or its bucket.

#include key.wgsl

#if SPLITTERS
@group(0) @binding(7) var<storage, read> splitters: array<Key>;

// How many splitters do not exceed the key.
fn radix_number(key: Key) -> Key {
    let rank = key_rank(key);
    var low = 0u;
    var high = params.splitters;
    while low < high {
        let middle = (low + high) >> 1u;
        if rank_less(rank, key_rank(splitters[middle])) {
            high = middle;
        } else {
            low = middle + 1u;
        }
    }
    return key_of(vec2<u32>(low, 0u));
}
#else
fn radix_number(key: Key) -> Key {
    return key_rank(key);
}
#endif

#if WIDE_KEYS
fn key_of(words: vec2<u32>) -> Key {
    return words;
}

fn words_of(key: Key) -> vec2<u32> {
    return key;
}

fn shifted_right(number: Key, shift: u32) -> u32 {
    // A digit can straddle the words. The factor is the same for every key.
    let carry_factor = select(0u, 2u << (31u - (shift & 31u)), shift < 32u);
    return (select(number.x, number.y, shift >= 32u) >> (shift & 31u)) + number.y * carry_factor;
}
#else
fn key_of(words: vec2<u32>) -> Key {
    return words.x;
}

fn words_of(key: Key) -> vec2<u32> {
    return vec2<u32>(key, 0u);
}

fn shifted_right(number: Key, shift: u32) -> u32 {
    return number >> shift;
}
#endif

// How to take one digit from a key. Kernels work this out once, not for each key.
struct Digit {
    shift: u32,
    mask: u32,
    flip: u32,
}

fn nth_digit(n: u32) -> Digit {
    let shift = params.low_bit + 8u * n;
#if PLAIN_INTEGERS
    let mask = byte_at(key_of(vec2<u32>(params.mask_low, params.mask_high)), shift);
    return Digit(shift, mask, byte_at(key_of(vec2<u32>(params.flip_low, params.flip_high)), shift));
#else
    return Digit(shift, 255u, 0u);
#endif
}

fn digit_of(key: Key, digit: Digit) -> u32 {
#if PLAIN_INTEGERS
    // key_rank masks and flips, which is cheaper to do after the shift.
    return (shifted_right(key, digit.shift) & digit.mask) ^ digit.flip;
#else
    return byte_at(radix_number(key), digit.shift);
#endif
}

fn byte_at(number: Key, shift: u32) -> u32 {
    return shifted_right(number, shift) & 255u;
}
