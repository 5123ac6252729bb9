// Finds the bucket of each key of a tile, and counts the buckets.

struct Params {
#include partition_params.wgsl
}

var<storage, read> keys: array<Key>;
var<storage, read> owners: array<u32>;
var<storage, read> segments: array<Segment>;
var<storage, read> splitters: array<Key>;
var<storage, read_write> oracle: array<u32>;
var<storage, read_write> tile_counts: array<u32>; // the second half's above the first's
var<storage, read_write> band_counts: array<atomic<u32>>;
var<storage, read_write> tiles: array<PartitionTile>;

#include radix.wgsl
#include partition.wgsl

// How many words of the oracle a thread makes at once, and so how many keys it searches for.
const BATCH_WORDS: u32 = 2u;
const BATCH: u32 = 4u * BATCH_WORDS;

// The splitters as a binary search tree. The nodes of one depth are neighbours, so few searches
// meet in a bank. Their order is that of their paths read backwards, so a step adds a constant.
// The root is node 0: from 1, a compiler would share a sum between node and path, and be slower.
var<workgroup> tree: array<Key, RADIX>;
// For each half of the tile, and then for padding.
var<workgroup> counts: array<atomic<u32>, (2u * RADIX + 1u)>;

fn plant_tree(thread: u32, index: u32, depth: u32) {
    for (var n = thread; n < 1u << depth; n += WORKGROUP_SIZE) {
        atomicStore(&counts[n], 0u);
        atomicStore(&counts[RADIX + n], 0u);
        if n > 0u {
            // Backwards, a splitter's number is the path to it under a leading one.
            tree[(reverseBits(n) >> (32u - depth)) - 1u] = splitters[index * params.row_words + n];
        }
    }
    if thread == 0u {
        atomicStore(&counts[2u * RADIX], 0u);
    }
}

fn search_tree(depth: u32, bits: ptr<function, array<Key, BATCH>>, buckets: ptr<function, array<u32, BATCH>>) {
    var paths = array<u32, BATCH>();
    for (var step = 0u; step < 8u; step++) { // unroll
        if step < FEWEST_BUCKET_BITS || step < depth {
            for (var k = 0u; k < BATCH; k++) { // unroll
                paths[k] = select(paths[k] + (1u << step), paths[k], bits_less((*bits)[k], tree[((1u << step) - 1u) + paths[k]]));
            }
        }
    }
    for (var k = 0u; k < BATCH; k++) { // unroll
        (*buckets)[k] = reverseBits(paths[k]) >> (32u - depth);
    }
}

// Where the k-th key of a batch lies, if the batch starts at that word of the oracle.
fn batch_position(word: u32, k: u32) -> u32 {
    return word / 32u * ORACLE_BLOCK + word % 32u + k / 4u * 4u * WORKGROUP_SIZE + k % 4u * 32u;
}

fn write_oracle(word: u32, tile: PartitionTile, buckets: ptr<function, array<u32, BATCH>>) {
    for (var i = 0u; i < BATCH_WORDS; i++) { // unroll
        var packed = 0u;
        for (var byte = 0u; byte < 4u; byte++) { // unroll
            packed += (*buckets)[4u * i + byte] << (8u * byte);
        }
        if batch_position(word, 4u * i) < tile.count {
            oracle[tile.lookup + word + i * WORKGROUP_SIZE] = packed;
        }
    }
}

fn take_batch(word: u32, tile: PartitionTile, depth: u32) {
    var bits = array<Key, BATCH>();
    for (var k = 0u; k < BATCH; k++) { // unroll
        bits[k] = ordered_bits(keys[tile.start + min(batch_position(word, k), tile.count - 1u)]);
    }
    var buckets = array<u32, BATCH>();
    if tile.lookup >= EVEN_LOOKUP {
        for (var k = 0u; k < BATCH; k++) { // unroll
            buckets[k] = even_bucket(tile.low, tile.lookup - EVEN_LOOKUP, bits[k]);
        }
    } else {
        search_tree(depth, &bits, &buckets);
        write_oracle(word, tile, &buckets);
    }
    // Most batches lie within one half.
    let later = batch_position(word, 0u) >= params.tile_keys / 2u;
    if batch_position(word, BATCH - 1u) < min(tile.count, select(params.tile_keys / 2u, params.tile_keys, later)) {
        for (var k = 0u; k < BATCH; k++) { // unroll
            atomicAdd(&counts[buckets[k] + select(0u, RADIX, later)], 1u);
        }
        return;
    }
    for (var k = 0u; k < BATCH; k++) { // unroll
        let position = batch_position(word, k);
        let counter = buckets[k] + select(RADIX, 0u, position < params.tile_keys / 2u);
        atomicAdd(&counts[select(2u * RADIX, counter, position < tile.count)], 1u);
    }
}

// Whether a key of the batch sorts after the next one of its segment.
fn has_descent(word: u32, tile: PartitionTile, last: u32) -> bool {
    var found = false;
    for (var k = 0u; k < BATCH; k++) { // unroll
        let i = min(tile.start + batch_position(word, k), last);
        found |= bits_less(ordered_bits(keys[min(i + 1u, last)]), ordered_bits(keys[i]));
    }
    return found;
}

fn run(group: u32, thread: u32) {
    let index = owners[group];
    let segment = segments[index];
    let nth = group - segment.first_tile;
    let before = nth * params.tile_keys;
    let even = high_word(splitters[index * params.row_words]) == EVEN_SPLITTERS;
    let lookup = select(segment.first_oracle_word + nth * oracle_words(params.tile_keys), EVEN_LOOKUP + even_shift(segment), even);
    let tile = PartitionTile(segment.low, segment.start + before, min(params.tile_keys, segment.count - before), 1u << segment.bucket_bits, lookup);
    var unsorted = atomicLoad(&band_counts[UNSORTED]) != 0u;
    plant_tree(thread, index, segment.bucket_bits);
    workgroupBarrier();

    for (var word = thread; word < oracle_words(tile.count); word += BATCH_WORDS * WORKGROUP_SIZE) {
        take_batch(word, tile, segment.bucket_bits);
        if !unsorted {
            unsorted = has_descent(word, tile, segment.start + segment.count - 1u);
            if unsorted {
                atomicStore(&band_counts[UNSORTED], 1u);
            }
        }
    }
    workgroupBarrier();

    let band = band_row(segment.first_band + nth / params.band_tiles, params.row_words);
    for (var bucket = thread; bucket < tile.buckets; bucket += WORKGROUP_SIZE) {
        let halves = vec2<u32>(atomicLoad(&counts[bucket]), atomicLoad(&counts[RADIX + bucket]));
        tile_counts[group * params.row_words + bucket] = halves.x | (halves.y << 16u);
        atomicAdd(&band_counts[band + bucket], halves.x + halves.y);
    }
    if thread == 0u {
        tiles[group] = tile;
    }
}
