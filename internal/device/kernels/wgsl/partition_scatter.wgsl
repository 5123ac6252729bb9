// Moves the keys of half a tile to their buckets, by way of workgroup memory, so that
// neighbouring threads write neighbouring words.

struct Params {
    row_words: u32,
    interchangeable: Flag, // whether only their bits tell the keys apart
}

// The input is writable, or a compiler would move its loads past the barriers that hide them.
var<storage, read_write> keys_out: array<Key>;
var<storage, read_write> keys_in: array<Key>;
#if HAS_VALUES
var<storage, read_write> values_in: array<Value>;
var<storage, read_write> values_out: array<Value>;
#include value_words.wgsl
#endif
var<storage, read> tiles: array<PartitionTile>;
var<storage, read> oracle: array<u32>;
var<storage, read_write> tile_counts: array<u32>; // by now, where the halves meet in each bucket
var<storage, read> band_counts: array<u32>;

#include radix.wgsl
#include partition.wgsl
#include rank.wgsl

// What to add to a key's place in the tile to get its place in the output.
var<workgroup> bucket_offsets: array<u32, RADIX>;

fn read_oracle(thread: u32, width: u32, tile: PartitionTile, skipped: u32, buckets: ptr<function, Words>) {
    // With these constants a compiler can see that four keys share a word.
    let shared_words = (group_lanes(width) == 32u) & (KEYS_PER_THREAD % 4u == 0u);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let position = skipped + min(owned_position(thread, width, select(k, k & ~3u, shared_words)), tile.count - 1u);
        let word = oracle[tile.lookup + oracle_word(position)];
        (*buckets)[k] = (word >> (select(position / 32u, k, shared_words) % 4u * 8u)) & 255u;
    }
}

fn index_in(tile: PartitionTile, position: u32) -> u32 {
    return tile.start + min(position, tile.count - 1u);
}

fn load_keys(thread: u32, width: u32, tile: PartitionTile, low: ptr<function, Words>, high: ptr<function, Words>) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let words = words_of(keys_in[index_in(tile, owned_position(thread, width, k))]);
        (*low)[k] = words.x;
        (*high)[k] = words.y;
    }
}

// Gives each place the word of the position that its tag names.
fn permute(thread: u32, width: u32, tags: ptr<function, Words>, words: ptr<function, Words>) {
    workgroupBarrier();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        atomicStore(&staging[owned_position(thread, width, k)], (*words)[k]);
    }
    workgroupBarrier();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        (*words)[k] = atomicLoad(&staging[(*tags)[k] & TAG_POSITION]);
    }
}

#if SUBGROUPS
fn run(group: u32, thread: u32, width: u32) {
#else
fn run(group: u32, thread: u32) {
    let width = 0u;
#endif
    let whole = tiles[group / 2u];
    let skipped = group % 2u * TILE_KEYS;
    // With one test, neither load waits for the other.
    if (band_counts[UNSORTED] == 0u) | (whole.count <= skipped) {
        return;
    }
    let tile = PartitionTile(whole.low, whole.start + skipped, min(whole.count - skipped, TILE_KEYS), whole.buckets, whole.lookup);
    var meetings = DigitWords();
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        meetings[d] = tile_counts[group / 2u * params.row_words + min(striped_place(thread, d), tile.buckets - 1u)];
    }
    var buckets = Words();
    var low = Words();
    var high = Words();
    if tile.lookup >= EVEN_LOOKUP {
        load_keys(thread, width, tile, &low, &high);
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            buckets[k] = even_bucket(tile.low, tile.lookup - EVEN_LOOKUP, ordered_bits(key_of(vec2<u32>(low[k], high[k]))));
        }
    } else {
        // In this order the ranking hides the keys' loads.
        read_oracle(thread, width, tile, skipped, &buckets);
        load_keys(thread, width, tile, &low, &high);
    }

    begin_voting(thread);
    pad_digits(thread, width, tile.count, &buckets);
    count_digits(thread, width, &buckets);
    var totals = DigitWords();
    sum_counters(thread, &totals);
    var starts = DigitWords();
    start_counters(thread, &starts);
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        if striped_place(thread, d) < RADIX {
            let end = min(starts[d] + totals[d], tile.count); // without padding
            bucket_offsets[striped_place(thread, d)] = meetings[d] - select(starts[d], end, skipped == 0u);
        }
    }
    // Padding is told by its position.
    let stably = (params.interchangeable == 0u) | (tile.count < TILE_KEYS);
    var places = Words();
    rank_digits(thread, width, stably, hidden_one(thread), &buckets, &places);
    workgroupBarrier();
    stage_tags(thread, width, &buckets, &places);
#if ATOMIC_RANKING
    if stably {
        _ = settle_tags(thread);
    }
#endif
    var tags = Words();
    read_staged(thread, tile.count, &tags);

#if HAS_VALUES
    var values_low = Words();
    var values_high = Words();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let words = value_words(values_in[index_in(tile, owned_position(thread, width, k))]);
        values_low[k] = words.x;
        values_high[k] = words.y;
    }
#endif
    permute(thread, width, &tags, &low);
#if WIDE_KEYS
    permute(thread, width, &tags, &high);
#endif
    var destinations = Words();
    if thread < tile.count {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            destinations[k] = bucket_offsets[tags[k] >> 16u] + used_place(thread, k, tile.count);
            keys_out[destinations[k]] = key_of(vec2<u32>(low[k], high[k]));
        }
    }
#if HAS_VALUES
    permute(thread, width, &tags, &values_low);
#if WIDE_VALUES
    permute(thread, width, &tags, &values_high);
#endif
    if thread < tile.count {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            values_out[destinations[k]] = value_of(values_low[k], values_high[k]);
        }
    }
#endif
}
