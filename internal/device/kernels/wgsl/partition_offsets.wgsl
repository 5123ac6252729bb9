// Replaces each count of a band's tiles with where, in its bucket, the tile's halves meet.
// Each band has a second workgroup. That of a segment's first band sends the buckets on
// meanwhile: long ones to the next level, and the rest, as many together as fit, to the
// finish. There is a thread for each bucket.

struct Params {
#include partition_params.wgsl
    next_row_words: u32,
    to_spare: Flag,           // where this level's scatter leaves the keys
    isolate_lookalikes: Flag, // whether zero and the NaNs must stay out of the finish's sorts
}

var<storage, read> owners: array<u32>;
var<storage, read> segments: array<Segment>;
var<storage, read> splitters: array<Key>;
var<storage, read> band_counts: array<u32>;
var<storage, read_write> tile_counts: array<u32>;
var<storage, read_write> finish_tiles: array<FinishTile>;

#include partition.wgsl
#include next_level.wgsl
#include scan.wgsl
#include broadcast.wgsl

const LOADS_IN_FLIGHT: u32 = 16u;
// How many tiles' worth of equal keys one workgroup of the finish brings home.
const COPY_TILES: u32 = 8u;

// Where each bucket ends in its segment, with APART if it shares a tile with no other.
var<workgroup> bucket_ends: array<u32, WORKGROUP_SIZE>;
const APART: u32 = 0x80000000u;
// The bucket after the last that would fit in a tile that began with each.
var<workgroup> first_unfit: array<u32, WORKGROUP_SIZE>;
var<workgroup> begins_tile: array<u32, WORKGROUP_SIZE>;
var<workgroup> tiles_sent: atomic<u32>;

// Returns a bucket's keys in the whole segment, and in the bands before the nth.
fn sum_bands(segment: Segment, bucket: u32, nth: u32) -> vec2<u32> {
    let bands = bands_of(segment.count, params.tile_keys, params.band_tiles);
    var sums = vec2<u32>(0u);
    for (var first = 0u; first < bands; first += LOADS_IN_FLIGHT) {
        for (var i = 0u; i < LOADS_IN_FLIGHT; i++) { // unroll
            let count = band_counts[band_row(segment.first_band + min(first + i, bands - 1u), params.row_words) + bucket];
            sums += select(vec2<u32>(0u), vec2<u32>(count), vec2<u32>(first + i) < vec2<u32>(bands, nth));
        }
    }
    return sums;
}

fn write_offsets(segment: Segment, bucket: u32, nth: u32, first_offset: u32) {
    let begin = segment.first_tile + nth * params.band_tiles;
    let end = min(begin + params.band_tiles, segment.first_tile + ceil_div(segment.count, params.tile_keys));
    var offset = first_offset;
    for (var first = begin; first < end; first += LOADS_IN_FLIGHT) {
        var counts = array<u32, LOADS_IN_FLIGHT>();
        for (var i = 0u; i < LOADS_IN_FLIGHT; i++) { // unroll
            counts[i] = tile_counts[min(first + i, end - 1u) * params.row_words + bucket];
        }
        for (var i = 0u; i < LOADS_IN_FLIGHT; i++) { // unroll
            tile_counts[min(first + i, end - 1u) * params.row_words + bucket] = offset + (counts[i] & 0xffffu);
            offset += select(0u, (counts[i] & 0xffffu) + (counts[i] >> 16u), first + i + 1u < end);
        }
    }
}

// The least and the greatest ordered bits that a bucket's keys can have, if it has any.
fn bucket_low(index: u32, segment: Segment, bucket: u32) -> Key {
    return select(splitters[index * params.row_words + max(bucket, 1u)], key_of(segment.low), bucket == 0u);
}

fn bucket_high(index: u32, segment: Segment, bucket: u32) -> Key {
    let last = (1u << segment.bucket_bits) - 1u;
    return select(predecessor(splitters[index * params.row_words + min(bucket + 1u, last)]), key_of(segment.high), bucket == last);
}

fn stays_apart(low: Key, high: Key, count: u32) -> bool {
#if FLOAT_KEYS
    let lookalikes = bits_equal(low, high) & (bits_equal(low, Key(params.nan_bits)) | bits_equal(low, ordered_bits(Key(0u))));
    if lookalikes & (params.isolate_lookalikes != 0u) {
        return count > 0u;
    }
#endif
    return count > params.finish_keys;
}

// Neighbouring buckets that travel together. A thread that has none has a count of zero.
struct Parcel {
    low: Key,
    high: Key,
    start: u32,
    count: u32,
}

// All workgroups add to one total, so each first adds up its own tiles.
fn send_on(thread: u32, parcel: Parcel) {
    let equal = bits_equal(parcel.low, parcel.high);
    let most = COPY_TILES * params.finish_keys;
    var tiles = 0u;
    if !equal && parcel.count > params.finish_keys {
        add_segment(parcel.start, parcel.count, parcel.low, parcel.high);
    } else if !equal || params.to_spare != 0u {
        tiles = ceil_div(parcel.count, most);
    }
    var first = atomicAdd(&tiles_sent, tiles);
    workgroupBarrier();
    var before = 0u;
    if thread == 0u {
        before = atomicAdd(&next_totals[FINISH_TILES], atomicLoad(&tiles_sent));
    }
    first += broadcast(thread, before);
    for (var i = 0u; i < tiles; i++) {
        let count = min(most, parcel.count - i * most);
        finish_tiles[first + i] = FinishTile(words_of(parcel.low), words_of(parcel.high), parcel.start + i * most, count | (params.to_spare * IN_SPARE));
    }
}

// Packs the buckets into tiles from the left. A thread past the last bucket stands for one
// that is apart and empty.
fn send_buckets(index: u32, segment: Segment, bucket: u32, start: u32, count: u32) {
    let buckets = 1u << segment.bucket_bits;
    let own = min(bucket, buckets - 1u);
    let low = bucket_low(index, segment, own);
    let apart = bucket >= buckets || stays_apart(low, bucket_high(index, segment, own), count);
    bucket_ends[bucket] = (start + count) | select(0u, APART, apart);
    begins_tile[bucket] = 0u;
    if bucket == 0u {
        atomicStore(&tiles_sent, 0u);
    }
    workgroupBarrier();

    // Empty buckets at either end are left out, so as not to widen the tile's range.
    var last = bucket;
    var end = start + count;
    var unfit = bucket + 1u;
    while count > 0u && !apart && unfit < buckets && bucket_ends[unfit] - start <= params.finish_keys {
        last = select(last, unfit, bucket_ends[unfit] > end);
        end = bucket_ends[unfit];
        unfit++;
    }
    first_unfit[bucket] = unfit;
    workgroupBarrier();

    if !apart && (bucket == 0u || bucket_ends[bucket - 1u] >= APART) {
        for (var first = bucket; first < buckets && bucket_ends[first] < APART; first = first_unfit[first]) {
            begins_tile[first] = 1u;
        }
    }
    workgroupBarrier();

    let sent = select(0u, end - start, apart || begins_tile[bucket] != 0u);
    send_on(bucket, Parcel(low, bucket_high(index, segment, min(last, buckets - 1u)), segment.start + start, sent));
}

fn run(group: u32, thread: u32) {
    let index = owners[params.first_band_owner + group / 2u];
    let segment = segments[index];
    let nth = group / 2u - segment.first_band;
    let sends = group % 2u == 1u;
    if band_counts[UNSORTED] == 0u || (sends && nth > 0u) {
        return;
    }
    let has_bucket = thread < (1u << segment.bucket_bits);
    var sums = vec2<u32>(0u);
    if has_bucket {
        sums = sum_bands(segment, thread, nth);
    }
    scan_put(thread, sums.x);
    workgroupBarrier();
    scan_rows(thread);
    workgroupBarrier();
    let start = scan_prefix(thread);
    if sends {
        send_buckets(index, segment, thread, start, sums.x);
    } else if has_bucket {
        write_offsets(segment, thread, nth, segment.start + start + sums.y);
    }
}
