// Untagged items for floats. A rank forgets which zero or NaN a key was, and a
// tag would double the item. But the NaNs' codes are free, and they make room
// for a run of ORDINALS items at each end and in the middle. A zero or NaN takes
// the item for its ordinal, its place among the tile's inputs, and is later
// read again from there. Other keys lie on either side of the middle run.

const ORDINALS: u32 = 0x10000u;

#if WIDE_KEYS
fn top_word(key: Key) -> u32 { return key.y; }
fn at_top(word: u32) -> Key { return Key(0u, word); }
#else
fn top_word(key: Key) -> u32 { return key; }
fn at_top(word: u32) -> Key { return word; }
#endif

fn float_item(key: Key, ordinal: u32) -> Item {
    let magnitude = key & ~at_top(SIGN);
    let below = select(0u, ALL_ONES, (top_word(key) ^ params.flip_low) >= SIGN);
    let number = (magnitude + at_top(SIGN + ORDINALS)) ^ Key(below);
    let nan = is_nan(key);
    let run = select(SIGN, params.nan_rank & ~(ORDINALS - 1u), nan);
    return select(number, at_top(run | ordinal), nan | rank_equal(magnitude, Key(0u)));
}

fn float_key(item: Item) -> Key {
    let below = select(0u, ALL_ONES, top_word(item) < SIGN);
    let magnitude = (item ^ Key(below)) - at_top(SIGN + ORDINALS);
    if top_word(magnitude) >= SIGN - 2u * ORDINALS {
        return key_at(input_address(top_word(item) % ORDINALS));
    }
    return magnitude | at_top((below ^ params.flip_low) & SIGN);
}
