// Gives each key of a finishing tile its place.
//
// A key's fraction is how far through the tile's range it lies, in 32 bits. The
// leading BIN_BITS are its bin. Its tag is the bits after those and then its
// position, so within a bin tags compare as a stable sort would.

const POSITION_BITS: u32 = 14u;
const POSITION_MASK: u32 = 0x3fffu;
// Bounds the work of a thread, which is quadratic in the size of a bin.
const MAX_BIN_KEYS: u32 = 1023u;
// A thread's bins cost nothing against the budget up to 8 keys in each.
const FREE_COMPARISONS: u32 = 64u * BINS_PER_THREAD;

var<private> lowest_rank: Key;
var<private> range_zeros: u32; // leading zeros of the tile's range

#if WIDE_KEYS
fn above_lowest(rank: Key) -> Key {
    return Key(rank.x - lowest_rank.x, rank.y - lowest_rank.y - u32(rank.x < lowest_rank.x));
}

fn leading_zeros(number: Key) -> u32 {
    return countLeadingZeros(number.y) + select(0u, countLeadingZeros(number.x), number.y == 0u);
}

fn fraction_of(key: Key) -> u32 {
    let distance = above_lowest(key_rank(key));
    let top = select(distance, Key(0u, distance.x), range_zeros >= 32u);
    return (top.y << (range_zeros & 31u)) | ((top.x >> 1u) >> (31u - (range_zeros & 31u)));
}
#else
fn above_lowest(rank: Key) -> Key {
    return rank - lowest_rank;
}

fn leading_zeros(number: Key) -> u32 {
    return countLeadingZeros(number);
}

fn fraction_of(key: Key) -> u32 {
    return above_lowest(key_rank(key)) << range_zeros;
}
#endif

fn measure_range() {
    let open = key_of(vec2<u32>(schedule.open_low, schedule.open_high));
    lowest_rank = key_rank(key_at(0u)) & ~open;
    range_zeros = leading_zeros(above_lowest(key_rank(key_at(tile_count - 1u)) | open));
}

// Whether tags hold every bit in which the keys of a bin differ.
fn tags_are_exact() -> bool {
    return 32u * KEY_WORDS - range_zeros <= min(BIN_BITS + 32u - POSITION_BITS, 32u);
}

// A thread scans neighbouring bins, which lie a workgroup apart so that
// neighbouring threads use neighbouring banks.
fn counter_of(key: Key) -> u32 {
    let bin = fraction_of(key) >> (32u - BIN_BITS);
    return (bin % BINS_PER_THREAD) * WORKGROUP_SIZE + bin / BINS_PER_THREAD;
}

fn tag_of(key: Key, position: u32) -> u32 {
    return ((fraction_of(key) << BIN_BITS) & ~POSITION_MASK) | position;
}

fn clear_bins() {
    for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
        atomicStore(&staging[position_of(i)], 0u);
    }
    if thread == 0u {
        atomicStore(&giving_up, atomicLoad(&tallies.findings) & FOUND_UNFINISHED);
    }
    workgroupBarrier();
}

// Leaves in places each key's counter and, above it, its order of arrival there.
fn count_bins() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if owns(k) {
            let counter = counter_of(keys[k]);
            places[k] = counter | (atomicAdd(&staging[counter], 1u) << 16u);
        }
    }
    workgroupBarrier();
}

fn charge_for_crowding(comparisons: u32) {
    let spent = atomicAdd(&tallies.crowding, comparisons >> 8u);
    if spent > params.crowding_budget || comparisons > MAX_BIN_KEYS * MAX_BIN_KEYS {
        atomicOr(&tallies.findings, FOUND_UNFINISHED);
        atomicOr(&giving_up, 1u);
    }
}

// Turns each counter into the bin's start and, above it, its size.
fn start_bins() {
    var total = 0u;
    var comparisons = 0u;
    for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
        let size = atomicLoad(&staging[position_of(i)]);
        atomicStore(&staging[position_of(i)], total | (size << 16u));
        total += size;
        comparisons += size * size;
    }
    if comparisons > FREE_COMPARISONS {
        charge_for_crowding(comparisons);
    }
    scan_put(thread, total);
    scan_items(thread);
    let start = scan_prefix(thread);
    for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
        atomicAdd(&staging[position_of(i)], start);
    }
    workgroupBarrier();
}

// Leaves in places each key's bin, as start_bins packs it.
fn stage_tags() {
    var arrivals: array<u32, KEYS_PER_THREAD>;
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if owns(k) {
            arrivals[k] = places[k] >> 16u;
            places[k] = atomicLoad(&staging[places[k] & 0xffffu]);
        }
    }
    workgroupBarrier();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        // A key alone in its bin, or past the end, has nobody to tell.
        if places[k] >= 0x20000u {
            atomicStore(&staging[(places[k] & 0xffffu) + arrivals[k]], tag_of(keys[k], position_of(k)));
        }
    }
    workgroupBarrier();
}

// Whether another key of the bin precedes this one, whose tag differs from its
// own only in the position.
fn precedes_in_full(other_tag: u32, key: Key, tag: u32) -> bool {
    let other = key_rank(key_at(other_tag & POSITION_MASK));
    return rank_less(other, key_rank(key)) || (rank_equal(other, key_rank(key)) && other_tag < tag);
}

fn place_in_bin(key: Key, position: u32, bin: u32) -> u32 {
    let start = bin & 0xffffu;
    let size = bin >> 16u;
    var place = start;
    if size > 1u {
        let tag = tag_of(key, position);
        // Tags differ by less than this only where the keys themselves must decide.
        let doubt = select(POSITION_MASK, 0u, tags_are_exact());
        for (var i = start; i < start + size; i++) {
            let other = atomicLoad(&staging[i]);
            var precedes = other < tag;
            if (other ^ tag) - 1u < doubt {
                precedes = precedes_in_full(other, key, tag);
            }
            place += u32(precedes);
        }
    }
    return place;
}

fn order_bins() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        places[k] = place_in_bin(keys[k], position_of(k), places[k]);
    }
}
