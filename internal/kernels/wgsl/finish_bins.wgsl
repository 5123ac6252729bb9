// Gives each key of a finishing tile its place.
//
// The leading BIN_BITS of a key's fraction are its bin. Its tag is the bits after
// those and then its position, so within a bin tags compare as a stable sort would.

const POSITION_BITS: u32 = 14u;
const POSITION_MASK: u32 = 0x3fffu;
// Bounds the work of a thread, which is quadratic in the size of a bin.
const MAX_BIN_KEYS: u32 = 1023u;
// A thread's bins cost nothing against the budget up to 8 keys in each.
const FREE_COMPARISONS: u32 = 64u * BINS_PER_THREAD;

// Where each thread's bins start in the tile.
var<workgroup> thread_starts: array<u32, WORKGROUP_SIZE>;

fn tags_are_exact() -> bool {
    return fractions_are_exact(BIN_BITS + 32u - POSITION_BITS);
}

// A thread scans neighbouring bins. A word between its counters and the next
// thread's puts them in different banks.
fn counter_of(bin: u32) -> u32 {
    return bin + bin / BINS_PER_THREAD;
}

fn clear_bins() {
    for (var i = 0u; i < COUNTERS_PER_THREAD; i++) { // unroll
        atomicStore(&staging[thread + i * WORKGROUP_SIZE], 0u);
    }
}

// Leaves each key's order of arrival at its bin in places.
fn count_bins() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        places[k] = atomicAdd(&staging[counter_of(tags[k] >> (32u - BIN_BITS))], u32(!is_padding(k)));
    }
}

fn charge_for_crowding(comparisons: u32) {
    let spent = atomicAdd(&tallies.crowding, comparisons >> 8u);
    if spent > params.crowding_budget || comparisons > MAX_BIN_KEYS * MAX_BIN_KEYS {
        atomicOr(&tallies.findings, FOUND_UNFINISHED);
        atomicOr(&giving_up, 1u);
    }
}

// Gives each counter, above its size, the size of its thread's earlier bins.
fn scan_bins() {
    let first = thread * COUNTERS_PER_THREAD;
    var total = 0u;
    var comparisons = 0u;
    for (var batch = first; batch < first + BINS_PER_THREAD; batch += BATCH_BINS) {
        var sizes = array<u32, BATCH_BINS>();
        for (var i = 0u; i < BATCH_BINS; i++) { // unroll
            sizes[i] = atomicLoad(&staging[batch + i]);
        }
        for (var i = 0u; i < BATCH_BINS; i++) { // unroll
            atomicStore(&staging[batch + i], (total << 16u) + sizes[i]);
            total += sizes[i];
            comparisons += sizes[i] * sizes[i];
        }
    }
    if comparisons > FREE_COMPARISONS {
        charge_for_crowding(comparisons);
    }
    scan_put(thread, total);
    workgroupBarrier();
    scan_rows(thread);
    workgroupBarrier();
    thread_starts[thread] = scan_prefix(thread) << 16u;
    workgroupBarrier();
}

// Leaves in places the start of each key's bin, above its size. The tag holds the
// key's arrival until stage_tags. Padding is alone in a bin at its own position.
fn look_up_bins() {
    let zero = thread_starts[0];
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let bin = (tags[k] >> (32u - BIN_BITS)) + zero;
        let found = atomicLoad(&staging[counter_of(bin)]) + thread_starts[bin / BINS_PER_THREAD];
        tags[k] = ((tags[k] << BIN_BITS) & ~POSITION_MASK) | select(places[k], 0u, is_padding(k));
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
            let rank = key_rank(key_at(other & POSITION_MASK));
            let own_rank = key_rank(key_at(tag & POSITION_MASK));
            precedes = rank_less(rank, own_rank) | (rank_equal(rank, own_rank) & precedes);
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
