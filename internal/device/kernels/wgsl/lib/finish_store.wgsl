// Writes a finishing tile out in order, a word at a time through workgroup memory.

var<private> moving: array<u32, KEYS_PER_THREAD>;

// Sends each word of moving to its key's place, and takes the words that land
// on this thread's positions.
fn move_words() {
    workgroupBarrier();
    if has_keys() {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            atomicStore(&staging[places[k]], moving[k]);
        }
    }
    workgroupBarrier();
    if has_keys() {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            moving[k] = atomicLoad(&staging[position_of(k)]);
        }
    }
}

fn store_keys() {
    for (var word = 0u; word < KEY_WORDS; word++) { // unroll
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            moving[k] = words_of(keys[k])[word];
        }
        move_words();
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if WIDE_KEYS
            keys[k][word] = moving[k];
#else
            keys[k] = moving[k];
#endif
        }
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if position_of(k) < tile_count {
            home_keys[tile_start + position_of(k)] = keys[k];
        }
    }
}

#if HAS_VALUES
var<private> values: array<Value, KEYS_PER_THREAD>;

fn load_values() {
    values = array<Value, KEYS_PER_THREAD>();
    if has_keys() & (schedule.in_spare != 0u) {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            values[k] = spare_values[index_of(k)];
        }
    } else if has_keys() {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            values[k] = home_values[index_of(k)];
        }
    }
}

fn store_values() {
    for (var word = 0u; word < VALUE_WORDS; word++) { // unroll
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if WIDE_VALUES
            moving[k] = values[k][word];
#else
            moving[k] = values[k];
#endif
        }
        move_words();
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if WIDE_VALUES
            values[k][word] = moving[k];
#else
            values[k] = moving[k];
#endif
        }
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if position_of(k) < tile_count {
            home_values[tile_start + position_of(k)] = values[k];
        }
    }
}
#endif

// Each thread writes only the positions that it reads, so this is safe in place.
fn store_tile() {
    // To read the keys again, from cache, is cheaper than to hold them in registers.
    load_keys();
#if HAS_VALUES
    load_values();
#endif
    store_keys();
#if HAS_VALUES
    store_values();
#endif
}
