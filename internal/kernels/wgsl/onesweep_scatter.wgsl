// Moves a tile to the output by way of workgroup memory, where it lies in digit
// order, so that neighbouring threads write neighbouring words.

#if HAS_VALUES
var<private> values: array<Value, KEYS_PER_THREAD>;
#endif

// The high words of 64-bit keys and values lie a tile after the low ones.
fn stage_keys() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        places[k] = (places[k] >> 8u) + digit_starts[places[k] & 255u];
        atomicStore(&staging[places[k]], words_of(keys[k]).x);
#if WIDE_KEYS
        atomicStore(&staging[TILE_KEYS + places[k]], keys[k].y);
#endif
    }
#if HAS_VALUES
    // The keys' registers are free now, and the look-back hides these loads.
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        values[k] = values_in[owned_index(k)];
    }
#endif
}

// Writes the key that is staged at place, and returns where.
fn scatter_key(place: u32) -> u32 {
#if WIDE_KEYS
    let key = Key(atomicLoad(&staging[place]), atomicLoad(&staging[TILE_KEYS + place]));
#else
    let key = atomicLoad(&staging[place]);
#endif
    let destination = atomicLoad(&digit_offsets[digit_of(key, pass_digit)]) + place;
    keys_out[destination] = key;
    return destination;
}

// A thread writes every 32nd of its 32 neighbours' places.
fn scattered_place(k: u32) -> u32 {
    return (thread & ~31u) * KEYS_PER_THREAD + (thread & 31u) + k * 32u;
}

#if HAS_VALUES
fn scatter() {
    var destinations: array<u32, KEYS_PER_THREAD>;
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        destinations[k] = scatter_key(scattered_place(k));
    }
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
        let place = scattered_place(k);
#if WIDE_VALUES
        values_out[destinations[k]] = Value(atomicLoad(&staging[place]), atomicLoad(&staging[TILE_KEYS + place]));
#else
        values_out[destinations[k]] = atomicLoad(&staging[place]);
#endif
    }
}
#else
fn scatter() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        scatter_key(scattered_place(k));
    }
}
#endif

// Only this tile has padding, so only it pays for a test of each key.
fn scatter_last_tile() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if first_owned + k * group_lanes() < tile_count {
            let destination = scatter_key(places[k]);
#if HAS_VALUES
            values_out[destination] = values[k];
#endif
        }
    }
}

fn copy_tile() {
    for (var i = tile * TILE_KEYS + thread; i < tile * TILE_KEYS + tile_count; i += WORKGROUP_SIZE) {
        keys_out[i] = keys_in[i];
#if HAS_VALUES
        values_out[i] = values_in[i];
#endif
    }
}
