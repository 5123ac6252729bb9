// Gives each key of a finishing tile its place, by counting the keys of its bin
// that precede it.
//
// A key's tag is the bits of its fraction after the bin, and then its position, so
// within a bin tags compare as a stable sort would.

const POSITION_BITS: u32 = 14u;
const POSITION_MASK: u32 = 0x3fffu;
// Bounds the work of a thread, which is quadratic in the size of a bin.
const MAX_BIN_KEYS: u32 = 1023u;
// A thread's bins cost nothing against the budget up to 8 keys in each.
const FREE_COMPARISONS: u32 = 64u * BINS_PER_THREAD;

var<private> tags: array<u32, KEYS_PER_THREAD>;

// Whether tags hold every bit in which the keys of a bin differ.
fn tags_are_exact() -> bool {
    let exact = 32u * KEY_WORDS - range_zeros() <= min(BIN_BITS + 31u - POSITION_BITS, FRACTION_BITS);
#if BY_VALUE
    return exact & numbers_are_exact(lowest, highest);
#else
    return exact;
#endif
}

fn charge_for_crowding(comparisons: u32) {
    if comparisons > FREE_COMPARISONS {
        let spent = atomicAdd(&tallies.crowding, comparisons >> 8u);
        if spent > params.crowding_budget || comparisons > MAX_BIN_KEYS * MAX_BIN_KEYS {
            give_up();
            atomicOr(&giving_up, 1u);
        }
    }
}

fn rank_at(position: u32) -> Key {
    if schedule.in_spare != 0u {
        return ordered_bits(spare_keys[tile_start + position]);
    }
    return ordered_bits(home_keys[tile_start + position]);
}

// Leaves in places the start of each key's bin, above its size. The tag holds the
// key's arrival until stage_tags. Padding is alone in a bin at its own position.
fn look_up_bins() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let found = atomicLoad(&staging[bin_of(k)]);
        tags[k] = ((fractions[k] << BIN_BITS) & ~POSITION_MASK) | select(places[k], 0u, is_padding(k));
        places[k] = select(found, (position_of(k) << 16u) + 1u, is_padding(k));
    }
}

fn stage_tags() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let arrival = tags[k] & POSITION_MASK;
        tags[k] = (tags[k] & ~POSITION_MASK) | position_of(k);
        atomicStore(&staging[(places[k] >> 16u) + arrival], tags[k]);
    }
}

// How many keys of a bin precede the one with this tag, whatever they are.
fn count_earlier(tag: u32, start: u32, size: u32) -> u32 {
    // Tags differ by less than this only where the keys themselves must decide.
    let doubt = select(POSITION_MASK, 0u, tags_are_exact());
    var earlier = 0u;
    for (var i = start; i < start + size; i++) {
        let other = atomicLoad(&staging[i]);
        var precedes = other < tag;
        if (other ^ tag) - 1u < doubt {
            let rank = rank_at(other & POSITION_MASK);
            let own_rank = rank_at(tag & POSITION_MASK);
            precedes = bits_less(rank, own_rank) | (bits_equal(rank, own_rank) & precedes);
        }
        earlier += u32(precedes);
    }
    return earlier;
}

// Orders the keys of small bins whose tags decide, which is nearly all and takes
// no branch. Returns a bit for each key that it leaves as it was.
fn order_small_bins() -> u32 {
    var left = 0u;
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let start = places[k] >> 16u;
        let size = places[k] & 0xffffu;
        var place = start;
#if WIDE_KEYS
        var alike = false;
#else
        let alike = true;
#endif
        for (var i = 0u; i < SMALL_BIN; i++) { // unroll
            let other = atomicLoad(&staging[min(start + i, start + size - 1u)]);
            place += u32((other < tags[k]) & (i < size));
#if WIDE_KEYS
            alike |= (other ^ tags[k]) - 1u < POSITION_MASK;
#endif
        }
        let hard = (size > SMALL_BIN) | (alike & !tags_are_exact());
        left |= select(0u, 1u << k, hard);
        places[k] = select(place, places[k], hard);
    }
    return left;
}

// Leaves each key's place in places.
fn order_bins() {
    for (var left = order_small_bins(); left != 0u; left &= left - 1u) {
        // Selects, since an index that is not constant would take keys out of registers.
        let chosen = firstTrailingBit(left);
        var tag = 0u;
        var bin = 0u;
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            tag = select(tag, tags[k], k == chosen);
            bin = select(bin, places[k], k == chosen);
        }
        let place = (bin >> 16u) + count_earlier(tag, bin >> 16u, bin & 0xffffu);
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            places[k] = select(places[k], place, k == chosen);
        }
    }
}

fn sort_bins() -> bool {
    begin_phase(atomicLoad(&giving_up));
    tags = no_words();
    if has_keys() {
        look_up_bins();
    }
    workgroupBarrier();
    begin_phase(atomicLoad(&giving_up));
    if has_keys() {
        stage_tags();
    }
    workgroupBarrier();
    if has_keys() {
        order_bins();
    }
    // The tile may be sorted in place, and rank_at has read other threads' keys.
    storageBarrier();
    begin_phase(atomicLoad(&giving_up));
    store_tile();
    return true;
}
