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

#if WIDE_KEYS
var<private> sorted_low_words: array<u32, KEYS_PER_THREAD>;
#endif

// A thread writes every 32nd of its 32 neighbours' places.
fn scattered_place(k: u32) -> u32 {
    return (thread & ~31u) * KEYS_PER_THREAD + (thread & 31u) + k * 32u;
}

// A 64-bit key or value passes through a word at a time, so that a tile holds as
// many of them as of 32-bit ones.
fn stage_keys() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        places[k] = (places[k] >> 8u) + atomicLoad(&digit_starts[places[k] & 255u]);
    }
#if WIDE_KEYS
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        atomicStore(&staging[places[k]], keys[k].x);
    }
    workgroupBarrier();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        sorted_low_words[k] = atomicLoad(&staging[scattered_place(k)]);
    }
    workgroupBarrier();
#endif
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        atomicStore(&staging[places[k]], high_word(keys[k]));
    }
}

fn destination_of(key: Key, place: u32) -> u32 {
    return atomicLoad(&digit_offsets[digit_of(key, pass_digit)]) + place;
}

fn scatter() {
    var sorted = array<Key, KEYS_PER_THREAD>();
    var destinations = array<u32, KEYS_PER_THREAD>();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if WIDE_KEYS
        sorted[k] = Key(sorted_low_words[k], atomicLoad(&staging[scattered_place(k)]));
#else
        sorted[k] = atomicLoad(&staging[scattered_place(k)]);
#endif
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        destinations[k] = destination_of(sorted[k], scattered_place(k));
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        keys_out[destinations[k]] = sorted[k];
    }
#if HAS_VALUES
    for (var word = 0u; word < VALUE_WORDS; word++) { // unroll
        workgroupBarrier();
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if WIDE_VALUES
            atomicStore(&staging[places[k]], values[k][word]);
#else
            atomicStore(&staging[places[k]], values[k]);
#endif
        }
        workgroupBarrier();
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if WIDE_VALUES
            values[k][word] = atomicLoad(&staging[scattered_place(k)]);
#else
            values[k] = atomicLoad(&staging[scattered_place(k)]);
#endif
        }
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        values_out[destinations[k]] = values[k];
    }
#endif
}

// Only this tile has padding, so only it pays for a test of each key. It is written
// straight from registers.
fn scatter_last_tile() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if first_owned + k * group_lanes() < tile_count {
            let destination = destination_of(keys[k], places[k]);
            keys_out[destination] = keys[k];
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
