// The elements of a comparator move a chunk at a time, so that neighbouring threads are on
// neighbouring addresses however long an element is. Workgroup memory has a plane for each
// chunk, of an odd length, so that they are on different banks too. Both runs of a pass rise.

var<workgroup> staged_chunks: array<StoredKey, (CHUNKS * PLANE)>;
#if VALUES
var<workgroup> staged_indices: array<u32, TILE>;
#endif

const CHUNKS_PER_THREAD: u32 = KEYS_PER_THREAD * CHUNKS;

fn staged(position: u32) -> Item {
    var item = Item();
    for (var part = 0u; part < CHUNKS; part++) { // unroll
        set_chunk(&item, part, staged_chunks[part * PLANE + position]);
    }
#if VALUES
    item.index = staged_indices[position];
#endif
    return item;
}

fn stage(position: u32, item: Item) {
    var words = item.words;
    for (var part = 0u; part < CHUNKS; part++) { // unroll
#if ONE_WORD_CHUNKS
        let chunk = words[part];
#else
        var chunk = StoredKey();
        for (var word = 0u; word < CHUNK_WORDS; word++) { // unroll
            chunk[word] = words[part * CHUNK_WORDS + word];
        }
#endif
        staged_chunks[part * PLANE + position] = chunk;
    }
#if VALUES
    staged_indices[position] = item.index;
#endif
}

// Where the tile's n-th chunk is staged.
fn chunk_position(window: Window, n: u32) -> u32 {
    return n % CHUNKS * PLANE + slot_position(window, n / CHUNKS);
}

// Slots past the count take the last one's element, so every position holds one.
fn index_in_slot(window: Window, slot: u32) -> u32 {
    return index_at(input_address(window, min(slot, window.count - 1u)));
}

fn load_tile(window: Window, thread: u32) {
    // All loads come before any store, so that they are in flight together.
    var chunks = array<StoredKey, CHUNKS_PER_THREAD>();
    for (var k = 0u; k < CHUNKS_PER_THREAD; k++) { // unroll
        let n = slot(thread, k);
        chunks[k] = keys_in[index_in_slot(window, n / CHUNKS) * CHUNKS + n % CHUNKS];
    }
#if VALUES
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        staged_indices[slot_position(window, slot(thread, k))] = index_in_slot(window, slot(thread, k));
    }
#endif
    for (var k = 0u; k < CHUNKS_PER_THREAD; k++) { // unroll
        staged_chunks[chunk_position(window, slot(thread, k))] = chunks[k];
    }
}

#if VALUES
fn store_tile(window: Window, thread: u32) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if slot(thread, k) < window.count {
            var index = staged_indices[slot_position(window, slot(thread, k))];
            if params.axis_positions != 0u {
                index = place_of(index, params.length, params.stride).position;
            }
            values_out[output_address(window, slot(thread, k))] = index;
        }
    }
}
#else
fn store_chunk(address: u32, chunk: StoredKey) {
#if REWRITES
    if params.in_place != 0u {
        keys_in[address] = chunk;
        return;
    }
#endif
    keys_out[address] = chunk;
}

fn store_tile(window: Window, thread: u32) {
#if REWRITES
    // Other threads have read the last element too.
    storageBarrier();
#endif
    for (var k = 0u; k < CHUNKS_PER_THREAD; k++) { // unroll
        let n = slot(thread, k);
        if n / CHUNKS < window.count {
            store_chunk(output_address(window, n / CHUNKS) * CHUNKS + n % CHUNKS, staged_chunks[chunk_position(window, n)]);
        }
    }
}
#endif
