// Sorts a tile of whole runs in workgroup memory, in one step however many bits
// are left, and leaves it in the home buffers.
//
// The tile's range is cut into bins of a few keys. A counting sort puts each key
// in its bin, in any order, and what disorder remains is local. If the bins are
// too crowded for that, the tile is left as it was, and the schedule falls back
// on a pass for every digit.

struct Params {
#include radix_params.wgsl
    ticket: u32,          // which of Tallies.tickets this step draws from
    crowding_budget: u32, // see Tallies.crowding
}

#include radix_state.wgsl
#include digit.wgsl
#include scan.wgsl
#include broadcast.wgsl
#if PERSISTENT
#include ticket.wgsl
#endif

var<storage, read_write> home_keys: array<Key>;
var<storage, read> spare_keys: array<Key>;
#if HAS_VALUES
var<storage, read_write> home_values: array<Value>;
var<storage, read> spare_values: array<Value>;
#endif
var<storage, read_write> tallies: Tallies;
var<storage, read> schedule: Schedule;
var<storage, read> cuts: array<Cut>;

// First the bins' counters, and then a word for each key.
var<workgroup> staging: array<atomic<u32>, TILE_KEYS>;
var<workgroup> giving_up: atomic<u32>;

var<private> thread: u32;
var<private> first_position: u32;
var<private> tile_start: u32;
var<private> tile_count: u32;
// The least and greatest radix_number that the tile's keys can have.
var<private> lowest: Key;
var<private> highest: Key;
var<private> keys: array<Key, KEYS_PER_THREAD>;
var<private> places: array<u32, KEYS_PER_THREAD>;

// Each 32 neighbouring threads own neighbouring keys, so in a tile that is not
// full whole subgroups sit idle, and the others run with no branch for each key.
fn position_of(k: u32) -> u32 {
    return first_position + k * 32u;
}

// The zero, read from workgroup memory, keeps a compiler from holding what it
// worked out from positions in an earlier phase: a register for each key.
fn begin_phase(zero: u32) {
    first_position = (thread & ~31u) * KEYS_PER_THREAD + (thread & 31u) + zero;
}

fn has_keys() -> bool {
    return position_of(0u) < tile_count;
}

fn is_padding(k: u32) -> bool {
    return k * 32u >= tile_count - position_of(0u);
}

// Padding reads the thread's first element again, which no other thread writes.
fn index_of(k: u32) -> u32 {
    return tile_start + position_of(0u) + select(k * 32u, 0u, is_padding(k));
}

// Threads without keys skip each phase. What a phase sets is cleared before it, or
// those threads would carry the old values along, in registers that all pay for.
fn no_words() -> array<u32, KEYS_PER_THREAD> {
    return array<u32, KEYS_PER_THREAD>();
}

fn load_keys() {
    keys = array<Key, KEYS_PER_THREAD>();
    if has_keys() & (schedule.in_spare != 0u) {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            keys[k] = spare_keys[index_of(k)];
        }
    } else if has_keys() {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            keys[k] = home_keys[index_of(k)];
        }
    }
}

fn give_up() {
    atomicOr(&tallies.findings, FOUND_UNFINISHED);
}

#include finish_bins.wgsl
#if BARE_KEYS
#include finish_bare.wgsl
#else
#include finish_tags.wgsl
#include finish_store.wgsl
#endif

// Moves the NaNs, if any, that lie within a stride of the tile's nominal start.
fn bring_nans_home(tile: u32) {
    let last = params.nan_bits != 0u;
    let start = max(tile * schedule.finish_stride, select(0u, schedule.open_end, last));
    let end = min((tile + 1u) * schedule.finish_stride, select(schedule.open_start, schedule.count, last));
    for (var i = start + thread; i < end; i += WORKGROUP_SIZE) {
        home_keys[i] = spare_keys[i];
#if HAS_VALUES
        home_values[i] = spare_values[i];
#endif
    }
}

// Returns false if this workgroup or another has given up.
fn finish_tile(tile: u32) -> bool {
#if BY_VALUE
    if schedule.in_spare != 0u {
        bring_nans_home(tile);
    }
#endif
    tile_start = cuts[tile].position;
    let keys_in_tile = cuts[tile + 1u].position - cuts[tile].position;
    tile_count = keys_in_tile;
    lowest = key_of(vec2<u32>(cuts[tile].after_low, cuts[tile].after_high));
    highest = key_of(vec2<u32>(cuts[tile + 1u].before_low, cuts[tile + 1u].before_high));
    if keys_in_tile > TILE_KEYS {
        give_up();
        return false;
    }
    if keys_in_tile == 0u {
        return true;
    }
    begin_phase(0u);
    load_keys();
    let findings = atomicLoad(&tallies.findings);
    clear_bins();
    workgroupBarrier();
    fractions = no_words();
    places = no_words();
    if has_keys() {
        count_bins();
    }
    if (findings & FOUND_UNFINISHED) != 0u {
        atomicOr(&giving_up, 1u);
    }
    workgroupBarrier();
    scan_bins();
    if broadcast(thread, atomicLoad(&giving_up)) != 0u {
        return false;
    }
    return sort_bins();
}

fn run(group: u32, index: u32) {
    thread = index;
    load_scale();
    if thread == 0u {
        atomicStore(&giving_up, 0u);
    }
#if PERSISTENT
    var drawn = draw_ticket();
    loop {
        show_ticket(drawn);
        let tile = workgroupUniformLoad(&ticket);
        drawn = draw_ticket();
        if tile * schedule.finish_stride >= schedule.count {
            break;
        }
        if !finish_tile(tile) {
            break;
        }
    }
#else
    _ = finish_tile(group);
#endif
}
