// Moves a tile to the output by way of workgroup memory, where it lies in digit
// order, so that neighbouring threads write neighbouring words.
//
// Loads have loops of their own: compilers keep atomic accesses in the order
// written, so a store between two loads would make the second wait.

#if HAS_VALUES
var<private> values: array<Value, KEYS_PER_THREAD>;

fn load_values() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        values[k] = values_in[owned_index(tile, k)];
    }
}
#endif

// The high words of 64-bit keys and values lie a tile after the low ones.
fn stage_keys() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        places[k] = (places[k] >> 8u) + atomicLoad(&digit_starts[places[k] & 255u]);
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        atomicStore(&staging[places[k]], words_of(keys[k]).x);
#if WIDE_KEYS
        atomicStore(&staging[TILE_KEYS + places[k]], keys[k].y);
#endif
    }
}

fn staged_key(place: u32) -> Key {
#if WIDE_KEYS
    return Key(atomicLoad(&staging[place]), atomicLoad(&staging[TILE_KEYS + place]));
#else
    return atomicLoad(&staging[place]);
#endif
}

fn destination_of(key: Key, place: u32) -> u32 {
    return atomicLoad(&digit_offsets[digit_of(key, pass_digit)]) + place;
}

// A thread writes every 32nd of its 32 neighbours' places.
fn scattered_place(k: u32) -> u32 {
    return (thread & ~31u) * KEYS_PER_THREAD + (thread & 31u) + k * 32u;
}

fn scatter() {
    var sorted = array<Key, KEYS_PER_THREAD>();
    var destinations = array<u32, KEYS_PER_THREAD>();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        sorted[k] = staged_key(scattered_place(k));
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        destinations[k] = destination_of(sorted[k], scattered_place(k));
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        keys_out[destinations[k]] = sorted[k];
    }
#if HAS_VALUES
    workgroupBarrier();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if WIDE_VALUES
        atomicStore(&staging[places[k]], values[k].x);
        atomicStore(&staging[TILE_KEYS + places[k]], values[k].y);
#else
        atomicStore(&staging[places[k]], values[k]);
#endif
    }
    workgroupBarrier();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if WIDE_VALUES
        values[k] = Value(atomicLoad(&staging[scattered_place(k)]), atomicLoad(&staging[TILE_KEYS + scattered_place(k)]));
#else
        values[k] = atomicLoad(&staging[scattered_place(k)]);
#endif
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        values_out[destinations[k]] = values[k];
    }
#endif
}

// Only this tile has padding, so only it pays for a test of each key.
fn scatter_last_tile() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if first_owned + k * group_lanes() < tile_count {
            let key = staged_key(places[k]);
            let destination = destination_of(key, places[k]);
            keys_out[destination] = key;
#if HAS_VALUES
            values_out[destination] = values[k];
#endif
        }
    }
}

// The pass that only brings the data home.
fn copy_tiles(workgroup: u32) {
    for (var start = workgroup * TILE_KEYS; start < count; start += params.workgroups * TILE_KEYS) {
        let end = min(start + TILE_KEYS, count);
        for (var first = start + thread; first < end; first += COPY_BATCH * WORKGROUP_SIZE) {
            copy_batch(first, end);
        }
    }
}

fn copy_batch(first: u32, end: u32) {
    // Past the end a thread copies its first element again, which needs no branch.
    var indices = array<u32, COPY_BATCH>();
    for (var k = 0u; k < COPY_BATCH; k++) { // unroll
        indices[k] = select(first, first + k * WORKGROUP_SIZE, first + k * WORKGROUP_SIZE < end);
        keys[k] = keys_in[indices[k]];
#if HAS_VALUES
        values[k] = values_in[indices[k]];
#endif
    }
    for (var k = 0u; k < COPY_BATCH; k++) { // unroll
        keys_out[indices[k]] = keys[k];
#if HAS_VALUES
        values_out[indices[k]] = values[k];
#endif
    }
}
