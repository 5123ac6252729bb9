// One stable pass of OneSweep (Adinets and Merrill, 2022): it reads each key
// once, and writes it to its place among the keys with the same digit.

struct Params {
#include radix_params.wgsl
    slot: u32,
    ticket: u32,      // which of Tallies.tickets this step draws from
    table_words: u32, // of one status table
    workgroups: u32,  // the most that the step has
}

#include radix_state.wgsl
#include digit.wgsl
#include scan.wgsl
#include ticket.wgsl
#include broadcast.wgsl

var<storage, read> keys_in: array<Key>;
var<storage, read_write> keys_out: array<Key>;
#if HAS_VALUES
var<storage, read> values_in: array<Value>;
var<storage, read_write> values_out: array<Value>;
#endif
var<storage, read_write> tallies: Tallies;
var<storage, read> schedule: Schedule;

// First RADIX counters for each group of lanes, and then the tile in digit order.
var<workgroup> staging: array<atomic<u32>, STAGING_WORDS>;
// Where each digit starts in the tile; before that, the counters of rank_in_any_order.
var<workgroup> digit_starts: array<atomic<u32>, RADIX>;
// What to add to a staged key's place to get its place in the output.
var<workgroup> digit_offsets: array<atomic<u32>, RADIX>;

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
var<private> first_key: Key;
var<private> last_key: Key;
// Each key's digit and, above it, its rank among the tile's keys with that digit.
// Once it is staged, its place in the tile.
var<private> places: array<u32, KEYS_PER_THREAD>;
// For the digits thread, thread + WORKGROUP_SIZE, ...
var<private> digit_counts: array<u32, DIGITS_PER_THREAD>;

#if SUBGROUPS
#include rank_ballot.wgsl
#else
#include rank_barrier.wgsl
#endif
#include onesweep_look_back.wgsl
#include onesweep_scatter.wgsl

fn become_thread(index: u32) {
    thread = index;
    let group = thread / group_lanes();
    own_counters = group * RADIX;
    first_owned = group * group_lanes() * KEYS_PER_THREAD + thread % group_lanes();
}

// The last tile is padded with copies of the last key. They rank after it, no
// later tile reads their count, and scatter_last_tile tells them by position.
fn owned_index(of_tile: u32, k: u32) -> u32 {
    return min(of_tile * TILE_KEYS + first_owned + k * group_lanes(), count - 1u);
}

fn load_keys(of_tile: u32) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        keys[k] = keys_in[owned_index(of_tile, k)];
    }
#if !HAS_VALUES
    first_key = keys_in[min(of_tile * TILE_KEYS, count - 1u)];
    last_key = keys_in[min((of_tile + 1u) * TILE_KEYS, count) - 1u];
#endif
}

// The order within a tile carries nothing if earlier passes found no difference
// between its keys, and keys that tie to the end cannot be told apart.
#if !HAS_VALUES
fn order_matters() -> bool {
    let differing = words_of(radix_number(first_key) ^ radix_number(last_key)) & vec2<u32>(slot.settled_low, slot.settled_high);
    return (differing.x | differing.y) != 0u || schedule.interchangeable == 0u || tile_count < TILE_KEYS;
}
#endif

// The whole workgroup shares one counter for each digit. It starts as the digit,
// so that what it returns has the form of a place.
fn reset_shared_counters() {
#if !HAS_VALUES
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        let digit = thread + d * WORKGROUP_SIZE;
        if digit < RADIX {
            atomicStore(&digit_starts[digit], digit);
        }
    }
#endif
}

fn rank_in_any_order() {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        places[k] = atomicAdd(&digit_starts[digit_of(keys[k], pass_digit)], 256u);
    }
}

fn count_in_groups() {
    for (var i = 0u; i < COUNTERS_PER_THREAD; i++) { // unroll
        atomicStore(&staging[thread + i * WORKGROUP_SIZE], 0u);
    }
    workgroupBarrier();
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
                digit_counts[d] = atomicLoad(&digit_starts[digit]) >> 8u;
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
            atomicStore(&digit_starts[digit], scan_prefix(digit));
        }
    }
}

fn sort_tile(number: u32, lanes: u32) {
    let keys_in_tile = min(schedule.count - number * TILE_KEYS, TILE_KEYS);
    tile = number;
    tile_count = keys_in_tile;
#if HAS_VALUES
    let in_order = true;
#else
    let in_order = broadcast(thread, u32(order_matters())) != 0u;
#endif
    if in_order {
        count_in_groups();
    } else {
        rank_in_any_order();
    }
    workgroupBarrier();
#if PERSISTENT
    let drawn = draw_ticket();
#endif
    publish_counts(in_order);
    workgroupBarrier();
    scan_rows(thread);
    if in_order {
        rank_in_order(lanes);
    }
    workgroupBarrier();
    start_digits();
#if PERSISTENT
    show_ticket(drawn);
#endif
    workgroupBarrier();
    stage_keys();
    // The keys' registers are free now, and what follows hides these loads.
#if HAS_VALUES
    load_values();
#endif
#if PERSISTENT
    // After the last tile, to load it again spares a branch.
    load_keys(select(ticket, tile, tile_count < TILE_KEYS));
#endif
    look_back();
    if keys_in_tile == TILE_KEYS {
        scatter();
    } else {
        scatter_last_tile();
    }
}

#if SUBGROUPS
fn run(group: u32, index: u32, lanes: u32) {
    width = lanes;
#else
fn run(group: u32, index: u32) {
    let lanes = 1u;
#endif
    become_thread(index);
    slot = schedule.slots[params.slot];
    count = schedule.count;
    load_scale();
    pass_digit = nth_digit(slot.digit & 7u);
    if schedule.slots[params.slot].digit == COPY_ONLY {
        copy_tiles(group);
        return;
    }
    show_ticket(draw_ticket());
    reset_stalled_tile();
    reset_shared_counters();
    var number = workgroupUniformLoad(&ticket);
    load_keys(number);
#if PERSISTENT
    // Where a processor holds one workgroup at a time, nothing else would hide the
    // wait for a launch, a ticket and the keys.
    while number * TILE_KEYS < schedule.count {
        sort_tile(number, lanes);
        reset_shared_counters();
        number = workgroupUniformLoad(&ticket);
    }
#else
    sort_tile(number, lanes);
#endif
}
