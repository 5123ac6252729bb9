// Hands keys on to Hybrid's next level.

var<storage, read_write> next_totals: array<atomic<u32>, TOTALS>;
var<storage, read_write> next_segments: array<Segment>;

// Where a level has buckets to spare, small ones fill the finish's tiles better.
const BUCKETS_IN_FINISH: u32 = 8u;

fn add_segment(start: u32, count: u32, low: Key, high: Key) {
    let wanted_bits = 32u - countLeadingZeros((count - 1u) / (params.finish_keys / BUCKETS_IN_FINISH));
    let bucket_bits = clamp(wanted_bits, FEWEST_BUCKET_BITS, firstTrailingBit(params.next_row_words));
    let tiles = ceil_div(count, params.tile_keys);
    let words = count / params.tile_keys * oracle_words(params.tile_keys) + oracle_words(count % params.tile_keys);

    let index = atomicAdd(&next_totals[SEGMENTS], 1u);
    let first_tile = atomicAdd(&next_totals[TILES], tiles);
    let first_band = atomicAdd(&next_totals[BANDS], bands_of(count, params.tile_keys, params.band_tiles));
    let first_oracle_word = atomicAdd(&next_totals[ORACLE_WORDS], words);
    next_segments[index] = Segment(words_of(low), words_of(high), start, count, bucket_bits, first_tile, first_band, first_oracle_word);
}
