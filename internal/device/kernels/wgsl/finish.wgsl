// Sorts a tile of Hybrid's buckets in workgroup memory, in one step however many bits
// are left, and leaves it in the home buffers.
//
// The tile's range is cut into as many bins as it can hold keys, and a counting sort puts
// each key in its bin. While a bin is crowded, all are cut again by their counts. Two rounds of
// sorting blocks then end the disorder within small bins, and merges what remains.
//
// Bare keys, which carry nothing and tie only when their bits are the same, are their
// own items. Any other key's item is its place in the range above its position.

struct Params {
    keep_keys: Flag, // not where a permutation has no more use for them
}

var<storage, read_write> home_keys: array<Key>;
var<storage, read> spare_keys: array<Key>;
#if HAS_VALUES
var<storage, read_write> home_values: array<Value>;
var<storage, read> spare_values: array<Value>;
#include value_words.wgsl
#endif
var<storage, read> finish_tiles: array<FinishTile>;

#include partition.wgsl
#include scan.wgsl
#include vote.wgsl
#include tile_sort.wgsl

const POSITION_MASK: u32 = (1u << POSITION_BITS) - 1u;

struct Tile {
    low: Key,
    high: Key,
    start: u32,
    count: u32,
    in_spare: bool,
}

alias Keys = array<Key, KEYS_PER_THREAD>;
alias Words = array<u32, KEYS_PER_THREAD>;

// Each 32 neighbouring threads own neighbouring keys. So in a tile that is not full whole
// subgroups sit idle, and the others run with no branch for each key.
fn position_of(thread: u32, k: u32) -> u32 {
    return (thread & ~31u) * KEYS_PER_THREAD + (thread & 31u) + k * 32u;
}

fn is_key(thread: u32, k: u32, count: u32) -> bool {
    return position_of(thread, k) < count;
}

// In place of padding a thread reads and writes its last element again.
fn used_position(thread: u32, k: u32, count: u32) -> u32 {
    return min(position_of(thread, k), position_of(thread, (count - 1u - position_of(thread, 0u)) / 32u));
}

fn load_keys(thread: u32, tile: Tile, keys: ptr<function, Keys>) {
    if tile.in_spare {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            (*keys)[k] = spare_keys[tile.start + used_position(thread, k, tile.count)];
        }
    } else {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            (*keys)[k] = home_keys[tile.start + used_position(thread, k, tile.count)];
        }
    }
}

fn store_keys(thread: u32, tile: Tile, keys: ptr<function, Keys>) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        home_keys[tile.start + used_position(thread, k, tile.count)] = (*keys)[k];
    }
}

#if HAS_VALUES
alias Values = array<Value, KEYS_PER_THREAD>;

fn load_values(thread: u32, tile: Tile, values: ptr<function, Values>) {
    if tile.in_spare {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            (*values)[k] = spare_values[tile.start + used_position(thread, k, tile.count)];
        }
    } else {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            (*values)[k] = home_values[tile.start + used_position(thread, k, tile.count)];
        }
    }
}

fn store_values(thread: u32, tile: Tile, values: ptr<function, Values>) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        home_values[tile.start + used_position(thread, k, tile.count)] = (*values)[k];
    }
}
#endif

fn bring_home(thread: u32, equal: Tile) {
    for (var done = 0u; done + position_of(thread, 0u) < equal.count; done += TILE_KEYS) {
        let part = Tile(equal.low, equal.high, equal.start + done, equal.count - done, true);
        var keys = Keys();
        load_keys(thread, part, &keys);
#if HAS_VALUES
        var values = Values();
        load_values(thread, part, &values);
        store_values(thread, part, &values);
#endif
        store_keys(thread, part, &keys);
    }
}

// A tile's range, stretched by a shift until it fills a key.
struct Range {
    low: Key,
    shift: u32,
    bin_scale: u32,
}

// A key's spot is its bin, above this many bits that say how far through the bin it lies.
const FRACTION_BITS: u32 = 32u - POSITION_BITS;
// How many of a key's leading bits go into its spot. The rest leave room for bin_scale.
const SPOT_BITS: u32 = 26u;
// The last bin is kept for padding.
const PADDING_SPOT: u32 = (TILE_KEYS - 1u) << FRACTION_BITS;

fn range_of(tile: Tile) -> Range {
    let extent = difference(tile.high, tile.low);
    let shift = leading_zeros(extent);
    return Range(tile.low, shift, PADDING_SPOT / ((shifted_left(extent, shift) >> (32u - SPOT_BITS)) + 1u));
}

// The words of a key's place in the stretched range.
fn leading_word(range: Range, bits: Key) -> u32 {
    return shifted_left(difference(bits, range.low), range.shift);
}

fn trailing_word(range: Range, bits: Key) -> u32 {
    return select(0u, words_of(difference(bits, range.low)).x << (range.shift & 31u), (range.shift < 32u) & (KEY_WORDS == 2u));
}

fn item_of(range: Range, bits: Key, position: u32) -> Item {
#if BARE_KEYS
    return bits;
#else
    return Item((trailing_word(range, bits) & ~POSITION_MASK) | position, leading_word(range, bits));
#endif
}

// An addition of one that returns nothing is as fast for a crowded bin as for any other.
fn count_bins(thread: u32, count: u32, spots: ptr<function, Words>) {
    for (var i = 0u; i < KEYS_PER_THREAD; i++) { // unroll
        atomicStore(&low_plane[thread + i * WORKGROUP_SIZE], 0u);
    }
    workgroupBarrier();
    if is_key(thread, 0u, count) {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            atomicAdd(&low_plane[(*spots)[k] >> FRACTION_BITS], 1u);
        }
    }
    workgroupBarrier();
}

// Gives each bin its start, above its count, and returns the greatest count if that is a crowd.
// A thread takes an odd number of neighbouring bins, so neighbouring threads use different banks.
fn scan_bins(thread: u32) -> u32 {
    var counts = Words();
    var total = 0u;
    var largest = 0u;
    for (var i = 0u; i < KEYS_PER_THREAD; i++) { // unroll
        counts[i] = atomicLoad(&low_plane[thread * KEYS_PER_THREAD + i]);
        total += counts[i];
        largest = max(largest, select(counts[i], 0u, (i == KEYS_PER_THREAD - 1u) & (thread == WORKGROUP_SIZE - 1u)));
    }
    scan_put(thread, total);
    workgroupBarrier();
    scan_rows(thread);
    workgroupBarrier();
    var start = scan_prefix(thread);
    for (var i = 0u; i < KEYS_PER_THREAD; i++) { // unroll
        atomicStore(&low_plane[thread * KEYS_PER_THREAD + i], (start << 16u) + counts[i]);
        start += counts[i];
    }
    // Blocks put half their length in order. Chance alone seldom gives a bin more than 7.
    return vote(thread, select(0u, largest, largest > max(KEYS_PER_THREAD / 2u + 1u, 7u)));
}

// Cuts each bin into as many as it has keys. It ends in a barrier.
fn refine_bins(thread: u32, count: u32, spots: ptr<function, Words>) {
    if is_key(thread, 0u, count) {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            let bin = atomicLoad(&low_plane[(*spots)[k] >> FRACTION_BITS]);
            let spot = ((bin >> 16u) << FRACTION_BITS) + ((*spots)[k] & ((1u << FRACTION_BITS) - 1u)) * (bin & 0xffffu);
            (*spots)[k] = select(PADDING_SPOT, spot, is_key(thread, k, count));
        }
    }
    workgroupBarrier();
}

// Stages the items bin by bin. The last has padding, up to a whole block. It ends in a barrier.
fn stage_by_bin(thread: u32, tile: Tile, range: Range) {
    let has_keys = is_key(thread, 0u, tile.count);
    var items = Items();
    var spots = Words();
    if has_keys {
        var keys = Keys();
        load_keys(thread, tile, &keys);
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            let bits = ordered_bits(keys[k]);
            items[k] = select(Item(0xffffffffu), item_of(range, bits, position_of(thread, k)), is_key(thread, k, tile.count));
            spots[k] = select(PADDING_SPOT, (leading_word(range, bits) >> (32u - SPOT_BITS)) * range.bin_scale, is_key(thread, k, tile.count));
        }
    }

#if BARE_KEYS
    // Where bins are narrower than keys are apart, a crowded one is all one key.
    let exact = 32u * KEY_WORDS - range.shift < POSITION_BITS - 1u;
#else
    let exact = false;
#endif
    // A further cut pays only while bins need several merges, and the last cut has halved them.
    var refined = false;
    var crowd_before = 0u;
    loop {
        count_bins(thread, tile.count, &spots);
        let crowd = scan_bins(thread);
        if exact | (crowd == 0u) | (refined & ((crowd <= 4u * KEYS_PER_THREAD) | (2u * crowd > crowd_before))) {
            break;
        }
        refine_bins(thread, tile.count, &spots);
        refined = true;
        crowd_before = crowd;
    }

#if BARE_KEYS
    let turns = 1u;
#else
    // Taking turns is not needed for the result. But most hardware then leaves equal keys
    // in order, which spares them the merges.
    let turns = select(1u, WORKGROUP_SIZE / 32u, refined);
#endif
    var places = Words();
    for (var turn = 0u; turn < turns; turn++) {
        if has_keys & ((turns == 1u) | (thread / 32u == turn)) {
            for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
                places[k] = atomicAdd(&low_plane[spots[k] >> FRACTION_BITS], hidden_one(thread) << 16u) >> 16u;
            }
        }
        workgroupBarrier();
    }
    if has_keys {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            stage(places[k], items[k]);
        }
    }
    workgroupBarrier();
}

// Sorts a block that lies half in one sorted block and half in the next.
fn join_halves(first: u32) {
    var held = Items();
    hold_block(first, &held);
    for (i, j) in merging_network(KEYS_PER_THREAD) { // unroll
        let least = least_item(held[i], held[j]);
        held[j] = greatest_item(held[i], held[j]);
        held[i] = least;
    }
    stage_block(first, &held);
}

// Sorts the staged items. It ends in a barrier.
fn sort_staged(thread: u32, count: u32) {
    let own = thread * KEYS_PER_THREAD;
    var held = Items();
    // A bin of up to half a block lies in a thread's own block, or in one shifted by half.
    for (var turn = 0u; turn < 2u; turn++) {
        if own < count {
            hold_block(own, &held);
            sort_held(&held);
            stage_block(own, &held);
        }
        workgroupBarrier();
        if turn == 1u {
            merge_blocks(thread, count, &held);
            break;
        }
        let shifted = own + KEYS_PER_THREAD / 2u;
        if own + KEYS_PER_THREAD < count {
            join_halves(shifted);
        }
        workgroupBarrier();
        var disorder = false;
        if shifted < count {
            disorder = item_less(staged(shifted), staged(shifted - 1u));
        }
        if vote(thread, u32(disorder)) == 0u {
            break;
        }
    }
}

#if CLIPPED_ITEMS
// In a range of nearly 64 bits the position takes the place of a key's lowest bits.
fn tie_when_clipped(a: Item, b: Item) -> bool {
    return (a.y == b.y) & ((a.x ^ b.x) <= POSITION_MASK);
}

fn first_tie(item: Item, own: u32) -> u32 {
    var low = 0u;
    var high = own;
    while low < high {
        let middle = (low + high) / 2u;
        let reached = tie_when_clipped(staged(middle), item);
        high = select(high, middle, reached);
        low = select(middle + 1u, low, reached);
    }
    return low;
}

fn bits_at(tile: Tile, position: u32) -> Key {
    if tile.in_spare {
        return ordered_bits(spare_keys[tile.start + position]);
    }
    return ordered_bits(home_keys[tile.start + position]);
}

// If any sorted items tie for lack of those bits, restages them all as the place of
// their first tie, the bits and the position. It returns whether it did.
fn restore_clipped_bits(thread: u32, tile: Tile, range: Range) -> bool {
    var held = Items();
    let own = thread * KEYS_PER_THREAD;
    var ties = 0u; // a bit for each item that ties with the one before
    if own < tile.count {
        hold_block(own, &held);
        var before = staged(max(own, 1u) - 1u);
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            ties |= u32(tie_when_clipped(before, held[k]) & (own + k - 1u < tile.count - 1u)) << k;
            before = held[k];
        }
    }
    let tied = vote(thread, ties) != 0u;
    if tied {
        var first = own;
        if (ties & 1u) != 0u {
            first = first_tie(held[0], own);
        }
        workgroupBarrier();
        for (var place = own; place < min(own + KEYS_PER_THREAD, tile.count); place++) {
            first = select(place, first, (ties & (1u << (place - own))) != 0u);
            let position = staged(place).x & POSITION_MASK;
            let clipped = trailing_word(range, bits_at(tile, position)) & POSITION_MASK;
            stage(place, Item((clipped << POSITION_BITS) | position, first));
        }
        storageBarrier(); // threads have read each other's keys, and the tile may be sorted in place
    }
    return tied;
}
#endif

#if BARE_KEYS
fn store_tile(thread: u32, tile: Tile) {
    if is_key(thread, 0u, tile.count) {
        var keys = Keys();
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            keys[k] = key_with_bits(staged(used_position(thread, k, tile.count)));
        }
        store_keys(thread, tile, &keys);
    }
}
#else
// Keys and values go through workgroup memory to the places of their items. To read the
// keys again, from cache, is cheaper than to hold them in registers.
fn store_tile(thread: u32, tile: Tile) {
    let has_keys = is_key(thread, 0u, tile.count);
    let moves_keys = has_keys & (params.keep_keys != 0u);
    var keys = Keys();
    if moves_keys {
        load_keys(thread, tile, &keys);
    }
#if HAS_VALUES
    var values = Values();
#endif
    var sources = Words();
    if has_keys {
#if HAS_VALUES
        load_values(thread, tile, &values);
#endif
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            sources[k] = atomicLoad(&low_plane[used_position(thread, k, tile.count)]) & POSITION_MASK;
        }
    }
    if moves_keys {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            stage_words(position_of(thread, k), words_of(keys[k]), KEY_WORDS);
        }
    }
    workgroupBarrier();
    if moves_keys {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            keys[k] = key_of(staged_words(sources[k], KEY_WORDS));
        }
        store_keys(thread, tile, &keys);
    }
#if HAS_VALUES
    workgroupBarrier();
    if has_keys {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            stage_words(position_of(thread, k), value_words(values[k]), VALUE_WORDS);
        }
    }
    workgroupBarrier();
    if has_keys {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            let words = staged_words(sources[k], VALUE_WORDS);
            values[k] = value_of(words.x, words.y);
        }
        store_values(thread, tile, &values);
    }
#endif
}

fn stage_words(place: u32, words: vec2<u32>, used: u32) {
    atomicStore(&low_plane[place], words.x);
    if used == 2u {
        atomicStore(&high_plane[place], words.y);
    }
}

fn staged_words(place: u32, used: u32) -> vec2<u32> {
    var words = vec2<u32>(atomicLoad(&low_plane[place]), 0u);
    if used == 2u {
        words.y = atomicLoad(&high_plane[place]);
    }
    return words;
}
#endif

fn run(group: u32, thread: u32) {
    let row = finish_tiles[group];
    let tile = Tile(key_of(row.low), key_of(row.high), row.start, row.count & ~IN_SPARE, row.count >= IN_SPARE);
    if bits_equal(tile.low, tile.high) {
        bring_home(thread, tile);
        return;
    }
    begin_voting(thread);
    let range = range_of(tile);
    stage_by_bin(thread, tile, range);
#if CLIPPED_ITEMS
    for (var clipped = range.shift < POSITION_BITS; ; clipped = false) {
        sort_staged(thread, tile.count);
        if !clipped {
            break;
        }
        if !restore_clipped_bits(thread, tile, range) {
            break;
        }
    }
#else
    sort_staged(thread, tile.count);
#endif
    store_tile(thread, tile);
}
