// Moves a tile of items between storage and workgroup memory, with neighbouring
// threads on neighbouring addresses. Values never enter workgroup memory: each
// is its item's tag, or is fetched through the tag on the way out.
//
// Threads take the tile's slots in turn. The including kernel says which input
// a slot takes (slot_input), where that input is (input_address), where the slot
// is in workgroup memory (slot_position) and where its output goes (output_address).

#include inputs.wgsl

#if MOVES_KEYS
@group(0) @binding(3) var<storage, read_write> keys_out: array<Key>;
#endif
#if VALUES
@group(0) @binding(4) var<storage, read_write> values_out: array<Value>;
#endif

#if THREE_WORD_ITEMS
// An array of vec3 would waste a word in four.
var<workgroup> staged_tags: array<u32, TILE>;
var<workgroup> staged_ranks: array<Key, TILE>;

fn staged(position: u32) -> Item {
    return Item(staged_tags[position], staged_ranks[position]);
}

fn stage(position: u32, item: Item) {
    staged_tags[position] = item.x;
    staged_ranks[position] = item.yz;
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

#if FLOAT_CODES
#include float_code.wgsl
#else
fn key_code(key: Key, input: u32) -> Key { return key_rank(key); }

// The compared bits of an integer are the rank of its rank.
fn coded_key(code: Key) -> Key { return key_rank(code); }
#endif

fn input_item(input: u32) -> Item {
    let address = input_address(input);
#if !MOVES_KEYS
    return ranked_item(address);
#else
    let code = key_code(key_at(address), input);
#if CARRIES_INDICES
    return Item(values_in[address], code);
#else
#if TAGGED
    return Item(address, code);
#else
    return code;
#endif
#endif
#endif
}

#if MOVES_KEYS
fn key_of(item: Item) -> Key {
#if PARTIAL_KEYS
    return key_at(item.x);
#else
    return coded_key(item_rank(item));
#endif
}
#endif

#if VALUES
fn value_of(item: Item) -> Value {
#if TAGS_ARE_VALUES
    if params.axis_positions != 0u {
        return axis_position(item.x);
    }
    return item.x;
#else
    return values_in[item.x];
#endif
}
#endif

// The remainder changes nothing, but it shows compilers that positions are in
// range, and they drop the runtime's check on each.
fn slot(thread: u32, k: u32) -> u32 {
    return thread % BLOCK_SIZE + k * BLOCK_SIZE;
}

// Slots past count take the last one's input, so every position holds an item.
fn load_tile(thread: u32, count: u32) {
    // All loads come before any store, so that they are in flight together.
    var items: array<Item, KEYS_PER_THREAD>;
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        items[k] = input_item(slot_input(min(slot(thread, k), count - 1u)));
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        stage(slot_position(slot(thread, k)), items[k]);
    }
}

fn store_tile(thread: u32, count: u32) {
#if MOVES_KEYS
    var keys: array<Key, KEYS_PER_THREAD>;
#endif
#if VALUES
    var values: array<Value, KEYS_PER_THREAD>;
#endif
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let item = staged(slot_position(slot(thread, k)));
#if MOVES_KEYS
        keys[k] = key_of(item);
#endif
#if VALUES
        values[k] = value_of(item);
#endif
    }
#if REWRITES
    // Threads have read each other's places.
    storageBarrier();
    if params.in_place != 0u {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            if slot(thread, k) < count {
                let address = output_address(slot(thread, k));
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
        if slot(thread, k) < count {
            let address = output_address(slot(thread, k));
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
