// Chooses the splitters of each segment of a level, and sets up the level's tables and
// dispatches. A bucket holds the keys from its splitter up to the next one.

struct Params {
#include partition_params.wgsl
#include indirect_params.wgsl
    workgroups: u32,
    seed: u32,
    isolate_lookalikes: Flag, // whether zero and the NaNs must have buckets to themselves
}

var<storage, read> keys: array<Key>;
var<storage, read> totals: array<u32, TOTALS>;
var<storage, read> segments: array<Segment>;
var<storage, read_write> next_totals: array<u32, TOTALS>;
var<storage, read_write> splitters: array<Key>;
var<storage, read_write> owners: array<u32>; // the segment of each tile, and of each band
var<storage, read_write> band_counts: array<u32>;

#include partition.wgsl
#include indirect.wgsl
#include vote.wgsl
#include tile_sort.wgsl

// A sample has that many keys for each bucket, and buckets vary by about its root. Those
// that are far from filling a tile of the finish may vary more.
fn oversampling_for(segment: Segment) -> u32 {
    let wanted = SAMPLES_IN_FINISH * min(segment.count >> segment.bucket_bits, params.finish_keys) / params.finish_keys;
    return min(max(wanted, 4u), min(TILE_KEYS >> segment.bucket_bits, 16u));
}

const SAMPLES_IN_FINISH: u32 = 40u;

fn begin_level() {
    set_dispatch(EACH_TILE, totals[TILES]);
    set_dispatch(EACH_HALF_TILE, 2u * totals[TILES]);
    set_dispatch(TWICE_EACH_BAND, 2u * totals[BANDS]);
    for (var total = 0u; total < TOTALS; total++) {
        next_totals[total] = select(0u, totals[total], total == FINISH_TILES);
    }
}

fn claim_tables(thread: u32, index: u32, segment: Segment) {
    let tiles = ceil_div(segment.count, params.tile_keys);
    let bands = bands_of(segment.count, params.tile_keys, params.band_tiles);
    for (var tile = thread; tile < tiles; tile += WORKGROUP_SIZE) {
        owners[segment.first_tile + tile] = index;
    }
    for (var band = thread; band < bands; band += WORKGROUP_SIZE) {
        owners[params.first_band_owner + segment.first_band + band] = index;
    }
    for (var i = thread; i < bands * params.row_words; i += WORKGROUP_SIZE) {
        band_counts[band_row(segment.first_band, params.row_words) + i] = 0u;
    }
}

// The finalizer of MurmurHash3.
fn hash(word: u32) -> u32 {
    var mixed = (word ^ (word >> 16u)) * 0x85ebca6bu;
    mixed = (mixed ^ (mixed >> 13u)) * 0xc2b2ae35u;
    return mixed ^ (mixed >> 16u);
}

fn nth_position(n: u32, segment: Segment) -> u32 {
    return hash(params.seed + segment.start + n) % segment.count;
}

fn nth_sample(n: u32, segment: Segment, oversampling: u32) -> Key {
    var bits = ordered_bits(keys[segment.start + nth_position(n, segment)]);
#if FLOAT_KEYS
    // Enough copies to hold two splitters, wherever they fall in the sample.
    let copies = select(0u, 2u * oversampling + 1u, params.isolate_lookalikes != 0u);
    bits = select(bits, Key(params.nan_bits), n < 2u * copies);
    bits = select(bits, ordered_bits(Key(0u)), n < copies);
#endif
    return bits;
}

// One descent spares partition_count the search for one.
fn look_for_descent(thread: u32, segment: Segment) {
    let later = segment.start + max(nth_position(thread, segment), 1u);
    let found = vote(thread, u32(bits_less(ordered_bits(keys[later]), ordered_bits(keys[later - 1u]))));
    if thread == 0u && found != 0u {
        band_counts[UNSORTED] = 1u;
    }
}

// Whether every bucket between even splitters would be near its share, or short enough to finish.
fn is_even(thread: u32, segment: Segment, oversampling: u32, held: ptr<function, Items>) -> bool {
    for (var bucket = thread; bucket < 1u << segment.bucket_bits; bucket += WORKGROUP_SIZE) {
        atomicStore(&low_plane[bucket], 0u);
    }
    workgroupBarrier();
    let shift = even_shift(segment);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if thread * KEYS_PER_THREAD + k < oversampling << segment.bucket_bits {
            atomicAdd(&low_plane[even_bucket(segment.low, shift, (*held)[k])], 1u);
        }
    }
    workgroupBarrier();
    let in_finish = (oversampling << segment.bucket_bits) * params.finish_keys / max(segment.count, params.finish_keys);
    let most = max(5u * oversampling / 2u + 2u, in_finish / 2u);
    var crowded = params.isolate_lookalikes != 0u;
    for (var bucket = thread; bucket < 1u << segment.bucket_bits; bucket += WORKGROUP_SIZE) {
        crowded |= atomicLoad(&low_plane[bucket]) > most;
    }
    // With no shift every bucket is one key.
    return vote(thread, u32(crowded & (shift > 0u))) == 0u;
}

// One past the segment's range bounds only empty buckets.
fn even_splitter(n: u32, segment: Segment) -> Key {
    let shift = even_shift(segment);
    let high = key_of(segment.high);
    return select(key_sum(key_of(segment.low), shifted_key(n, shift)), successor(high), n > even_bucket(segment.low, shift, high));
}

// A splitter that repeats the one before moves up by one, which leaves the key that they
// share a bucket to itself. The greatest key that there can be has one anyway.
fn sampled_splitter(n: u32, segment: Segment, oversampling: u32) -> Key {
    let splitter = staged(n * oversampling);
    let before = select(staged((n - 1u) * oversampling), key_of(segment.low), n == 1u);
    return select(splitter, successor(splitter), bits_equal(splitter, before) & bits_less(splitter, key_of(segment.high)));
}

fn run(group: u32, thread: u32) {
    if group == 0u && thread == 0u {
        begin_level();
    }
    begin_voting(thread);
    for (var index = group; index < totals[SEGMENTS]; index += params.workgroups) {
        let segment = segments[index];
        let oversampling = oversampling_for(segment);
        let samples = oversampling << segment.bucket_bits;
        var held = Items();
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            let n = thread * KEYS_PER_THREAD + k;
            held[k] = select(Key(0xffffffffu), nth_sample(min(n, samples - 1u), segment, oversampling), n < samples);
        }
        claim_tables(thread, index, segment);

        let even = is_even(thread, segment, oversampling, &held);
        if totals[SEGMENTS] == 1u {
            look_for_descent(thread, segment);
        }
        if !even {
            sort_held(&held);
            stage_block(thread * KEYS_PER_THREAD, &held);
            workgroupBarrier();
            merge_blocks(thread, samples, &held);
        }
        for (var n = thread; n < 1u << segment.bucket_bits; n += WORKGROUP_SIZE) {
            var splitter = Key(select(0u, EVEN_SPLITTERS, even));
            if n > 0u && even {
                splitter = even_splitter(n, segment);
            } else if n > 0u {
                splitter = sampled_splitter(n, segment, oversampling);
            }
            splitters[index * params.row_words + n] = splitter;
        }
        workgroupBarrier();
    }
}
