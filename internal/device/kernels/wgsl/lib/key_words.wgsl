// Arithmetic on unsigned numbers as wide as a key.

fn high_word(number: Key) -> u32 {
    return words_of(number)[KEY_WORDS - 1u];
}

// These wrap around.
fn key_sum(a: Key, b: Key) -> Key {
    return ~difference(~a, b);
}

fn predecessor(number: Key) -> Key {
    return difference(number, key_of(vec2<u32>(1u, 0u)));
}

fn successor(number: Key) -> Key {
    return difference(number, Key(0xffffffffu));
}

#if WIDE_KEYS
fn key_of(words: vec2<u32>) -> Key {
    return words;
}

fn words_of(key: Key) -> vec2<u32> {
    return key;
}

fn with_high_word(high: u32, low: u32) -> Key {
    return Key(low, high);
}

// The low word of the result.
fn shifted_right(number: Key, shift: u32) -> u32 {
    // A digit can straddle the words. The factor is the same for every key.
    let carry_factor = select(0u, 2u << (31u - (shift & 31u)), shift < 32u);
    return (select(number.x, number.y, shift >= 32u) >> (shift & 31u)) + number.y * carry_factor;
}

// The high word of the result.
fn shifted_left(number: Key, shift: u32) -> u32 {
    let top = select(number, Key(0u, number.x), shift >= 32u);
    return (top.y << (shift & 31u)) | ((top.x >> 1u) >> (31u - (shift & 31u)));
}

fn shifted_key(word: u32, shift: u32) -> Key {
    let low = word << (shift & 31u);
    return select(Key(0u, low), Key(low, (word >> 1u) >> (31u - (shift & 31u))), shift < 32u);
}

fn bits_below(bit: u32) -> Key {
    let partial = (1u << (bit & 31u)) - 1u;
    return select(Key(0xffffffffu, select(0xffffffffu, partial, bit < 64u)), Key(partial, 0u), bit < 32u);
}

fn difference(a: Key, b: Key) -> Key {
    return Key(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn leading_zeros(number: Key) -> u32 {
    return countLeadingZeros(number.y) + select(0u, countLeadingZeros(number.x), number.y == 0u);
}
#else
fn key_of(words: vec2<u32>) -> Key {
    return words.x;
}

fn words_of(key: Key) -> vec2<u32> {
    return vec2<u32>(key, 0u);
}

fn with_high_word(high: u32, low: u32) -> Key {
    return high;
}

fn shifted_right(number: Key, shift: u32) -> u32 {
    return number >> shift;
}

fn shifted_left(number: Key, shift: u32) -> u32 {
    return number << shift;
}

fn shifted_key(word: u32, shift: u32) -> Key {
    return word << shift;
}

fn bits_below(bit: u32) -> Key {
    return select(0xffffffffu, (1u << (bit & 31u)) - 1u, bit < 32u);
}

fn difference(a: Key, b: Key) -> Key {
    return a - b;
}

fn leading_zeros(number: Key) -> u32 {
    return countLeadingZeros(number);
}
#endif
