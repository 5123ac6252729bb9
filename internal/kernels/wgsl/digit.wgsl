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

fn digit_shift(digit: u32) -> u32 {
    return params.low_bit + 8u * digit;
}

#if WIDE_KEYS
fn key_of(words: vec2<u32>) -> Key {
    return words;
}

fn words_of(key: Key) -> vec2<u32> {
    return key;
}

fn digit_at(number: Key, shift: u32) -> u32 {
    // A digit can straddle the words. The factor is the same for every key.
    let carry_factor = select(0u, 2u << (31u - (shift & 31u)), shift < 32u);
    return ((select(number.x, number.y, shift >= 32u) >> (shift & 31u)) + number.y * carry_factor) & 255u;
}
#else
fn key_of(words: vec2<u32>) -> Key {
    return words.x;
}

fn words_of(key: Key) -> vec2<u32> {
    return vec2<u32>(key, 0u);
}

fn digit_at(number: Key, shift: u32) -> u32 {
    return (number >> shift) & 255u;
}
#endif
