// Under a user's comparator an Item is the element itself, as plain words, so that its padding
// and its NaNs survive. Items can tie, and none can stand for padding. Storage holds an
// element as CHUNKS vectors.

struct Item {
    words: array<u32, ELEMENT_WORDS>,
#if VALUES
    index: u32,
#endif
}

fn item_less(a: Item, b: Item) -> bool {
    let zero = params.first_group >> 31u; // which no compiler can foresee
#if REVERSED
    return user_less(b.words, a.words, zero) != 0u;
#else
    return user_less(a.words, b.words, zero) != 0u;
#endif
}

// swapped is item_less(b, a).
fn earlier(a: Item, b: Item, swapped: bool) -> Item {
    var item = a;
    var other = b;
    for (var word = 0u; word < ELEMENT_WORDS; word++) { // unroll
        item.words[word] = select(item.words[word], other.words[word], swapped);
    }
#if VALUES
    item.index = select(a.index, b.index, swapped);
#endif
    return item;
}

fn later(a: Item, b: Item, swapped: bool) -> Item { return earlier(b, a, swapped); }

fn set_chunk(item: ptr<function, Item>, part: u32, chunk: StoredKey) {
#if ONE_WORD_CHUNKS
    (*item).words[part] = chunk;
#else
    for (var word = 0u; word < CHUNK_WORDS; word++) { // unroll
        (*item).words[part * CHUNK_WORDS + word] = chunk[word];
    }
#endif
}

// Where the element that belongs at an address is.
fn index_at(address: u32) -> u32 {
#if INDIRECT
    return values_in[address];
#else
    return address;
#endif
}

// It leaves the index out.
fn item_at(address: u32) -> Item {
    let first = index_at(address) * CHUNKS;
    var item = Item();
    for (var part = 0u; part < CHUNKS; part++) { // unroll
        set_chunk(&item, part, keys_in[first + part]);
    }
    return item;
}
