// Moves a tile of items between storage and workgroup memory, with neighbouring
// threads on neighbouring addresses. Values never enter workgroup memory: each
// is its item's tag, or is fetched through the tag on the way out.
//
// Threads take the tile's slots in turn. The including kernel says which input
// a slot takes (slot_input), where that input is (input_address), where the slot
// is in workgroup memory (slot_position) and where its output goes (output_address).

#include inputs.wgsl

#if MOVES_KEYS
var<storage, read_write> keys_out: array<Key>;
#endif
#if VALUES
var<storage, read_write> values_out: array<Value>;
#endif

#if THREE_WORD_ITEMS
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

// Slots past count take the last one's input, so every position holds an item.
fn input_of(thread: u32, k: u32, count: u32) -> u32 {
    return slot_input(min(slot(thread, k), count - 1u));
}

// A thread's keys on their way in or out. encode_keys turns them into their ranks,
// or codes in the same order, and decode_keys turns those back.
var<private> moving: array<Key, KEYS_PER_THREAD>;

#if FLOAT_CODES
#include float_code.wgsl
#else
fn encode_keys(thread: u32, count: u32) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        moving[k] = ordered_bits(moving[k]);
    }
}

// The compared bits of an integer are the rank of its rank.
fn decode_keys() { encode_keys(0u, 0u); }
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

fn load_tile(thread: u32, count: u32) {
    // All loads come before any store, so that they are in flight together.
#if TAGGED
    var tags: array<u32, KEYS_PER_THREAD>;
#endif
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let address = input_address(input_of(thread, k, count));
#if READS_INDICES
        tags[k] = values_in[address];
#else
#if TAGGED
        tags[k] = address;
#endif
#endif
#if INDIRECT
        moving[k] = key_at(tags[k]);
#else
        moving[k] = key_at(address);
#endif
    }
    encode_keys(thread, count);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if TAGGED
        stage(slot_position(slot(thread, k)), Item(tags[k], moving[k]));
#else
        stage(slot_position(slot(thread, k)), moving[k]);
#endif
    }
}

fn store_tile(thread: u32, count: u32) {
#if VALUES
    var values: array<Value, KEYS_PER_THREAD>;
#endif
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let item = staged(slot_position(slot(thread, k)));
#if VALUES
        values[k] = value_of(item);
#endif
#if PARTIAL_KEYS
        moving[k] = key_at(item.x);
#else
        moving[k] = item_bits(item);
#endif
    }
#if DECODES_KEYS
    decode_keys();
#endif
#if REWRITES
    // Threads have read each other's places.
    storageBarrier();
    if params.in_place != 0u {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            if slot(thread, k) < count {
                let address = output_address(slot(thread, k));
#if MOVES_KEYS
                keys_in[address] = moving[k];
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
        if slot(thread, k) < count {
            let address = output_address(slot(thread, k));
#if VALUES
            values_out[address] = values[k];
#if MOVES_KEYS
            if params.keep_keys != 0u {
                keys_out[address] = moving[k];
            }
#endif
#else
            keys_out[address] = moving[k];
#endif
        }
    }
}
