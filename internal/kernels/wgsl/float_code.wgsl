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

fn key_code(key: Key, input: u32) -> Key {
    let magnitude = key & ~at_top(SIGN);
    let below = select(0u, ALL_ONES, (top_word(key) ^ params.flip_low) >= SIGN);
    let number = (magnitude + at_top(SIGN + ORDINALS)) ^ Key(below);
    let nan = is_nan(key);
    let run = select(SIGN, params.nan_rank & ~(ORDINALS - 1u), nan);
    return select(number, at_top(run | input), nan | rank_equal(magnitude, Key(0u)));
}

fn coded_key(code: Key) -> Key {
    let below = select(0u, ALL_ONES, top_word(code) < SIGN);
    let magnitude = (code ^ Key(below)) - at_top(SIGN + ORDINALS);
    if top_word(magnitude) >= SIGN - 2u * ORDINALS {
        return key_at(input_address(top_word(code) % ORDINALS));
    }
    return magnitude | at_top((below ^ params.flip_low) & SIGN);
}
