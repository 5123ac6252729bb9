// Moves a tile of items between storage and workgroup memory, with neighbouring
// threads on neighbouring addresses. Values never enter workgroup memory: each
// is fetched through its key's tag on the way out.
//
// The including kernel says where the tile's i-th input comes from and goes to
// (input_address, input_position), and likewise its i-th output.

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

#if FLOAT_ITEMS
#include float_item.wgsl

fn input_item(i: u32) -> Item { return float_item(key_at(input_address(i)), i); }
fn key_of(item: Item) -> Key { return float_key(item); }
#else
fn input_item(i: u32) -> Item { return ranked_item(input_address(i)); }
#if TAGGED
fn key_of(item: Item) -> Key { return key_at(item.x); }
#else
// With all its bits compared, an integer is the rank of its rank.
fn key_of(item: Item) -> Key { return key_rank(item); }
#endif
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

// Past count it stages the last input again, so every position holds an item.
fn load_tile(thread: u32, count: u32) {
    // All loads come before any store, so that they are in flight together.
    var items: array<Item, KEYS_PER_THREAD>;
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        items[k] = input_item(min(thread + k * BLOCK_SIZE, count - 1u));
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let i = thread + k * BLOCK_SIZE;
        stage(select(i, input_position(i), i < count), items[k]);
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
        let item = staged(output_position(min(thread + k * BLOCK_SIZE, count - 1u)));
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
            if thread + k * BLOCK_SIZE < count {
                let address = output_address(thread + k * BLOCK_SIZE);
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
        if thread + k * BLOCK_SIZE < count {
            let address = output_address(thread + k * BLOCK_SIZE);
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
