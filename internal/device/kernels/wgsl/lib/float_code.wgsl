// A stand-in for a float's rank, from which the key can be recovered. A rank
// forgets which zero or NaN a key was. But the NaNs' bit patterns are free, and
// they make room for a run of ORDINALS codes at each end and in the middle. A zero
// or NaN takes the code for its number among the tile's inputs, and is later read
// again from there. Other keys lie on either side of the middle run.

const ORDINALS: u32 = 0x10000u;

#if WIDE_KEYS
fn top_word(key: Key) -> u32 { return key.y; }
fn at_top(word: u32) -> Key { return Key(0u, word); }
#else
fn top_word(key: Key) -> u32 { return key; }
fn at_top(word: u32) -> Key { return word; }
#endif

// The code of a number other than zero, given its sign in a top word.
fn number_code(key: Key, key_top: u32) -> Key {
    let below = select(0u, ALL_ONES, (key_top ^ params.flip_low) >= SIGN);
    return (key + at_top((~key_top & SIGN) + ORDINALS)) ^ Key(below);
}

fn coded_number(code: Key, code_top: u32) -> Key {
    let below = select(0u, ALL_ONES, code_top < SIGN);
    return (code ^ Key(below)) - at_top((~(below ^ params.flip_low) & SIGN) + ORDINALS);
}

fn in_a_run(code_top: u32) -> bool {
    return (code_top % SIGN < ORDINALS) | (code_top > ALL_ONES - ORDINALS);
}

// The least and the greatest top word in moving.
fn top_range() -> vec2<u32> {
    var range = vec2<u32>(ALL_ONES, 0u);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        range = vec2<u32>(min(range.x, top_word(moving[k])), max(range.y, top_word(moving[k])));
    }
    return range;
}

// A sorted tile seldom holds both signs, a zero or a NaN. A thread that has none
// of those treats all its keys alike, which is cheaper, here and in decode_keys.
fn encode_keys(thread: u32, count: u32) {
    let range = top_range();
    if ((range.x ^ range.y) < SIGN) & (range.x % SIGN > 0u) & !is_nan(at_top(range.y | 1u)) {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            moving[k] = number_code(moving[k], range.x);
        }
        return;
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let key = moving[k];
        let run = select(SIGN, params.nan_bits & ~(ORDINALS - 1u), is_nan(key));
        let number = !is_nan(key) & !bits_equal(key & ~at_top(SIGN), Key(0u));
        moving[k] = select(at_top(run | input_of(thread, k, count)), number_code(key, top_word(key)), number);
    }
}

fn decode_keys() {
    let range = top_range();
    if ((range.x ^ range.y) < SIGN) & !in_a_run(range.x) & !in_a_run(range.y) {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            moving[k] = coded_number(moving[k], range.x);
        }
        return;
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let top = top_word(moving[k]);
        moving[k] = coded_number(moving[k], top);
        if in_a_run(top) {
            moving[k] = key_at(input_address(top % ORDINALS));
        }
    }
}
