// Moves a tile of items between storage and workgroup memory, with neighbouring
// threads on neighbouring addresses. Values never enter workgroup memory: each
// is its item's tag, or is fetched through the tag on the way out.

#include item.wgsl
#include window.wgsl

#if MOVES_KEYS
#if COMPARATOR
var<storage, read_write> keys_out: array<StoredKey>;
#else
var<storage, read_write> keys_out: array<Key>;
#endif
#endif
#if VALUES
var<storage, read_write> values_out: array<Value>;
#endif

#if COMPARATOR
#include element_staging.wgsl
#elif THREE_WORD_ITEMS
// An array of vec3 would waste a word in four.
var<workgroup> staged_tags: array<u32, TILE>;
var<workgroup> staged_bits: array<Key, TILE>;

fn staged(position: u32) -> Item {
    return Item(staged_tags[position], staged_bits[position]);
}

fn stage(position: u32, item: Item) {
    staged_tags[position] = item.x;
    staged_bits[position] = item.yz;
}
#else
var<workgroup> staged_items: array<Item, TILE>;

fn staged(position: u32) -> Item {
    return staged_items[position];
}

fn stage(position: u32, item: Item) {
    staged_items[position] = item;
}
#endif

// The remainder changes nothing, but it shows compilers that positions are in
// range, so that they can drop the runtime's check on each.
fn slot(thread: u32, k: u32) -> u32 {
    return thread % WORKGROUP_SIZE + k * WORKGROUP_SIZE;
}

#if !COMPARATOR
// Slots past the count take the last one's input, so every position holds an item.
fn input_of(window: Window, thread: u32, k: u32) -> u32 {
    return slot_input(window, min(slot(thread, k), window.count - 1u));
}

// A thread's keys on their way in or out. encode_keys turns them into their ordered
// bits, or codes in the same order, and decode_keys turns those back.
alias Keys = array<Key, KEYS_PER_THREAD>;

#if FLOAT_CODES
// Ordered bits forget which zero or NaN a key was. But the NaNs' bit patterns are
// free, and they make room for a run of ORDINALS codes at each end and in the middle.
// A zero or NaN takes the code for its number among the tile's inputs, and is later
// read again from there. Other keys lie on either side of the middle run.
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

// The least and the greatest top word.
fn top_range(keys: ptr<function, Keys>) -> vec2<u32> {
    var range = vec2<u32>(ALL_ONES, 0u);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        range = vec2<u32>(min(range.x, top_word((*keys)[k])), max(range.y, top_word((*keys)[k])));
    }
    return range;
}

// A sorted tile seldom holds both signs, a zero or a NaN. A thread that has none
// of those treats all its keys alike, which is cheaper, here and in decode_keys.
fn encode_keys(keys: ptr<function, Keys>, window: Window, thread: u32) {
    let range = top_range(keys);
    if ((range.x ^ range.y) < SIGN) & (range.x % SIGN > 0u) & !is_nan(at_top(range.y | 1u)) {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            (*keys)[k] = number_code((*keys)[k], range.x);
        }
        return;
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let key = (*keys)[k];
        let first = select(SIGN, params.nan_bits & ~(ORDINALS - 1u), is_nan(key));
        let number = !is_nan(key) & !bits_equal(key & ~at_top(SIGN), Key(0u));
        (*keys)[k] = select(at_top(first | input_of(window, thread, k)), number_code(key, top_word(key)), number);
    }
}

fn decode_keys(keys: ptr<function, Keys>, window: Window) {
    let range = top_range(keys);
    if ((range.x ^ range.y) < SIGN) & !in_a_run(range.x) & !in_a_run(range.y) {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            (*keys)[k] = coded_number((*keys)[k], range.x);
        }
        return;
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let top = top_word((*keys)[k]);
        (*keys)[k] = coded_number((*keys)[k], top);
        if in_a_run(top) {
            (*keys)[k] = key_at(input_address(window, top % ORDINALS));
        }
    }
}
#else
fn encode_keys(keys: ptr<function, Keys>, window: Window, thread: u32) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        (*keys)[k] = ordered_bits((*keys)[k]);
    }
}

// For integers whose bits are all compared, ordered_bits undoes itself.
fn decode_keys(keys: ptr<function, Keys>, window: Window) { encode_keys(keys, window, 0u); }
#endif

#if VALUES
fn value_of(item: Item) -> Value {
#if TAGS_ARE_VALUES
    if params.axis_positions != 0u {
        return place_of(item.x, params.length, params.stride).position;
    }
    return item.x;
#else
    return values_in[item.x];
#endif
}
#endif

fn load_tile(window: Window, thread: u32) {
    // All loads come before any store, so that they are in flight together.
    var keys: Keys;
#if TAGGED
    var tags: array<u32, KEYS_PER_THREAD>;
#endif
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let address = input_address(window, input_of(window, thread, k));
#if READS_INDICES
        tags[k] = values_in[address];
#elif TAGGED
        tags[k] = address;
#endif
#if INDIRECT
        keys[k] = key_at(tags[k]);
#else
        keys[k] = key_at(address);
#endif
    }
    encode_keys(&keys, window, thread);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if TAGGED
        stage(slot_position(window, slot(thread, k)), Item(tags[k], keys[k]));
#else
        stage(slot_position(window, slot(thread, k)), keys[k]);
#endif
    }
}

fn store_tile(window: Window, thread: u32) {
    var keys: Keys;
#if VALUES
    var values: array<Value, KEYS_PER_THREAD>;
#endif
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let item = staged(slot_position(window, slot(thread, k)));
#if VALUES
        values[k] = value_of(item);
#endif
#if PARTIAL_KEYS
        keys[k] = key_at(item.x);
#else
        keys[k] = item_bits(item);
#endif
    }
#if DECODES_KEYS
    decode_keys(&keys, window);
#endif
#if REWRITES
    // Threads have read each other's places.
    storageBarrier();
    if params.in_place != 0u {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            if slot(thread, k) < window.count {
                let address = output_address(window, slot(thread, k));
#if MOVES_KEYS
                keys_in[address] = keys[k];
#endif
#if VALUES
                values_in[address] = values[k];
#endif
            }
        }
        return;
    }
#endif
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if slot(thread, k) < window.count {
            let address = output_address(window, slot(thread, k));
#if VALUES
            values_out[address] = values[k];
#if MOVES_KEYS
            if params.keep_keys != 0u {
                keys_out[address] = keys[k];
            }
#endif
#else
            keys_out[address] = keys[k];
#endif
        }
    }
}
#endif
