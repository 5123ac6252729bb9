// One stable pass of OneSweep (Adinets and Merrill, 2022): it reads each key
// once, and writes it to its place among the keys with the same digit.

struct Params {
#include radix_params.wgsl
    slot: u32,
    ticket: u32,      // which of Tallies.tickets this step draws from
    table_words: u32, // of one status table
    check_only: u32,  // whether to test the subgroups and do nothing else
}

#include radix_state.wgsl
#include digit.wgsl
#include scan.wgsl

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> keys_in: array<Key>;
@group(0) @binding(2) var<storage, read_write> keys_out: array<Key>;
#if HAS_VALUES
@group(0) @binding(3) var<storage, read> values_in: array<Value>;
@group(0) @binding(4) var<storage, read_write> values_out: array<Value>;
#endif
@group(0) @binding(5) var<storage, read_write> tallies: Tallies;
@group(0) @binding(6) var<storage, read> schedule: Schedule;

// First RADIX counters for each group of lanes, and then the tile in digit order.
var<workgroup> staging: array<atomic<u32>, STAGING_WORDS>;
// Where each digit starts in the tile.
var<workgroup> digit_starts: array<u32, RADIX>;
// What to add to a staged key's place to get its place in the output.
var<workgroup> digit_offsets: array<atomic<u32>, RADIX>;
var<workgroup> ticket: u32;

var<private> thread: u32;
var<private> slot: Slot;
var<private> pass_digit: Digit;
var<private> count: u32;
var<private> tile: u32;
var<private> tile_count: u32;
// A group of lanes owns neighbouring keys, and each lane every group_lanes()th
// of those, from first_owned on. Stability rests on this.
var<private> first_owned: u32;
var<private> own_counters: u32;
var<private> keys: array<Key, KEYS_PER_THREAD>;
// Each key's digit and, above it, its rank among the tile's keys with that digit.
// Once it is staged, its place in the tile.
var<private> places: array<u32, KEYS_PER_THREAD>;
// For the digits thread, thread + WORKGROUP_SIZE, ...
var<private> digit_counts: array<u32, DIGITS_PER_THREAD>;

#if BALLOT
#include rank_ballot.wgsl
#else
#include rank_barrier.wgsl
#endif
#include onesweep_look_back.wgsl
#include onesweep_scatter.wgsl

// Tiles are handed out in the order that workgroups start, whatever their IDs.
fn take_ticket() {
    if thread == 0u {
        ticket = atomicAdd(&tallies.tickets[params.ticket], 1u);
        atomicStore(&stalled_tile, 0u);
    }
    // Backwards, so that a compiler keeps none of these addresses for later phases.
    for (var i = 0u; i < COUNTERS_PER_THREAD; i++) { // unroll
        atomicStore(&staging[(i + 1u) * WORKGROUP_SIZE - 1u - thread], 0u);
    }
#if !HAS_VALUES
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        let digit = thread + d * WORKGROUP_SIZE;
        if digit < RADIX {
            atomicStore(&digit_offsets[digit], digit);
        }
    }
#endif
    workgroupBarrier();
    tile = ticket;
    tile_count = min(count - tile * TILE_KEYS, TILE_KEYS);
}

// The last tile is padded with copies of the last key. They rank after it, no
// later tile reads their count, and scatter_last_tile tells them by position.
fn owned_index(k: u32) -> u32 {
    // Read anew each time, or a compiler holds the keys' indices for the values.
    return min(ticket * TILE_KEYS + first_owned + k * group_lanes(), count - 1u);
}

fn load_keys() {
    let group = thread / group_lanes();
    own_counters = group * RADIX;
    first_owned = group * group_lanes() * KEYS_PER_THREAD + thread % group_lanes();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        keys[k] = keys_in[owned_index(k)];
    }
}

// The order within a tile carries nothing if earlier passes found no difference
// between its keys, and keys that tie to the end cannot be told apart.
fn order_matters() -> bool {
#if HAS_VALUES
    return true;
#else
    let first = radix_number(keys_in[tile * TILE_KEYS]);
    let last = radix_number(keys_in[tile * TILE_KEYS + tile_count - 1u]);
    let difference = words_of(first ^ last) & vec2<u32>(slot.settled_low, slot.settled_high);
    return (difference.x | difference.y) != 0u || schedule.interchangeable == 0u || tile_count < TILE_KEYS;
#endif
}

// The whole workgroup shares one counter for each digit. It borrows digit_offsets,
// which starts as the digit, so the result has the form of a place.
fn rank_in_any_order() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        places[k] = atomicAdd(&digit_offsets[digit_of(keys[k], pass_digit)], 256u);
    }
}

fn count_in_groups() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        places[k] = digit_of(keys[k], pass_digit);
        atomicAdd(&staging[own_counters + places[k]], 1u);
    }
}

// Replaces each group's count of a digit with that of the groups before it, and
// returns the tile's. Loads go in batches, since each store waits for them.
fn sum_groups(digit: u32) -> u32 {
    var sum = 0u;
    for (var first = digit; first < GROUPS * RADIX; first += BATCH_GROUPS * RADIX) {
        var counted = array<u32, BATCH_GROUPS>();
        for (var group = 0u; group < BATCH_GROUPS; group++) { // unroll
            counted[group] = atomicLoad(&staging[first + group * RADIX]);
        }
        for (var group = 0u; group < BATCH_GROUPS; group++) { // unroll
            atomicStore(&staging[first + group * RADIX], sum);
            sum += counted[group];
        }
    }
    return sum;
}

// Counts are published before keys are ranked, so later tiles seldom wait.
fn publish_counts(in_order: bool) {
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        let digit = thread + d * WORKGROUP_SIZE;
        if digit < RADIX {
            if in_order {
                digit_counts[d] = sum_groups(digit);
            } else {
                digit_counts[d] = atomicLoad(&digit_offsets[digit]) >> 8u;
            }
            publish_count(digit, digit_counts[d]);
            scan_put(digit, digit_counts[d]);
        }
    }
}

fn start_digits() {
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        let digit = thread + d * WORKGROUP_SIZE;
        if digit < RADIX {
            digit_starts[digit] = scan_prefix(digit);
        }
    }
}

// Always zero. To use it makes a compiler finish an earlier key's rank before it
// starts on key k. NVIDIA's would put off all such arithmetic to the end, holding
// twice the registers, and halve the workgroups that run at once.
fn after_earlier_rank(k: u32) -> u32 {
    return places[max(k, 2u) - 2u] >> 31u;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
#if BALLOT
    @builtin(subgroup_size) subgroup_width: u32,
    @builtin(subgroup_invocation_id) subgroup_lane: u32,
#endif
    @builtin(local_invocation_index) index: u32,
) {
    thread = index;
#if BALLOT
    width = subgroup_width;
    if params.check_only != 0u {
        check_subgroups(subgroup_lane);
        return;
    }
#endif
    slot = schedule.slots[params.slot];
    count = schedule.count;
    pass_digit = nth_digit(slot.digit & 7u);
    take_ticket();
    if slot.digit == COPY_ONLY {
        copy_tile();
        return;
    }
    load_keys();
    let in_order = order_matters();
    if in_order {
        count_in_groups();
    } else {
        rank_in_any_order();
    }
    workgroupBarrier();
    publish_counts(in_order);
    workgroupBarrier();
    scan_rows(thread);
    if in_order {
        rank_in_order();
    }
    workgroupBarrier();
    start_digits();
    workgroupBarrier();
    stage_keys();
    look_back();
    if tile_count == TILE_KEYS {
        scatter();
    } else {
        scatter_last_tile();
    }
}
