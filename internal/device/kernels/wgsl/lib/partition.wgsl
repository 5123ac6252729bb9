// What the kernels of Hybrid tell one another.
//
// Hybrid is a sample sort (Sanders and Winkel, 2004; on a GPU, Leischner, Osipov and
// Sanders, 2010) that, like the radix sort of Stehle and Jacobsen (2017), splits again
// only what is too long to finish in workgroup memory. A level splits each of its
// segments into buckets, in four kernels:
//
//   partition_sample   chooses splitters from a sorted sample of the segment
//   partition_count    finds each key's bucket, and counts those of each tile
//   partition_offsets  turns the counts into offsets, and sends each bucket on its way
//   partition_scatter  moves the keys, stably, between the home and the spare buffers
//
// Splitters follow the keys' own distribution, so buckets come out alike however
// the keys are clustered. A frequent key gets a bucket to itself, and is then done.

#include key.wgsl
#include key_words.wgsl

// Keys that are still too many to finish.
export struct Segment {
    low: vec2<u32>,  // the least and the greatest ordered bits that they can have
    high: vec2<u32>,
    start: u32,
    count: u32,
    bucket_bits: u32,
    // Its share of the level's tables. A band is a few neighbouring tiles.
    first_tile: u32,
    first_band: u32,
    first_oracle_word: u32,
}

// Enough for a frequent key to have a bucket, even beside zero's and the NaNs'.
export const FEWEST_BUCKET_BITS: u32 = 3u;

// What the scatter needs to know of a tile. It gives each half a workgroup, so that one
// row of counts serves two.
export struct PartitionTile {
    low: vec2<u32>, // its segment's
    start: u32,
    count: u32,
    buckets: u32,
    lookup: u32, // its first word of the oracle, or EVEN_LOOKUP and the shift of even splitters
}

const EVEN_LOOKUP: u32 = 0x80000000u;

// Whole buckets for one workgroup of the finish. If low is high they are in order,
// and only have to be brought home.
export struct FinishTile {
    low: vec2<u32>,
    high: vec2<u32>,
    start: u32,
    count: u32, // with IN_SPARE, if they are
}

const IN_SPARE: u32 = 0x80000000u;

// A level's totals: how much of each table its segments have taken.
const SEGMENTS: u32 = 0u;
const TILES: u32 = 1u;
const BANDS: u32 = 2u;
const ORACLE_WORDS: u32 = 3u;
const FINISH_TILES: u32 = 4u; // of all levels so far
export const TOTALS: u32 = 5u;

// The dispatches that the device sizes.
export const EACH_TILE: u32 = 0u;
export const EACH_HALF_TILE: u32 = 1u;
export const TWICE_EACH_BAND: u32 = 2u;
export const EACH_FINISH_TILE: u32 = 3u;
export const PARTITION_DISPATCHES: u32 = 4u;

// The table of the bands' counts has a row to spare at its start. This word of it is
// set once the input is known not to be sorted already.
const UNSORTED: u32 = 0u;

fn bands_of(keys: u32, tile_keys: u32, band_tiles: u32) -> u32 {
    return ceil_div(ceil_div(keys, tile_keys), band_tiles);
}

fn band_row(band: u32, row_words: u32) -> u32 {
    return (band + 1u) * row_words;
}

// Where a sample shows that keys are spread evenly, splitters lie a power of two apart, and
// a key's bucket is a digit that needs no search. This returns that power.
fn even_shift(segment: Segment) -> u32 {
    let range_bits = 32u * KEY_WORDS - leading_zeros(difference(key_of(segment.high), key_of(segment.low)));
    return range_bits - min(range_bits, segment.bucket_bits);
}

fn even_bucket(low: vec2<u32>, shift: u32, bits: Key) -> u32 {
    return shifted_right(difference(bits, key_of(low)), shift);
}

// A segment's row of splitters has no use for its first, which says whether they are even.
const EVEN_SPLITTERS: u32 = 1u;

// The oracle remembers the result of each search in a byte, from the count to the scatter.
// A word serves four keys that lie 32 apart, as a thread's do.
export const ORACLE_BLOCK: u32 = 128u;

fn oracle_word(position: u32) -> u32 {
    return position / ORACLE_BLOCK * 32u + position % 32u;
}

fn oracle_words(keys: u32) -> u32 {
    return keys / ORACLE_BLOCK * 32u + min(keys % ORACLE_BLOCK, 32u);
}

// An addend that keeps NVIDIA's compiler from testing whether all lanes share a counter.
fn hidden_one(thread: u32) -> u32 {
    return 1u + thread * (params.first_group >> 31u);
}

fn ceil_div(a: u32, b: u32) -> u32 {
    return (a + b - 1u) / b;
}
