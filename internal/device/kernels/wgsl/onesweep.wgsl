// One stable pass of OneSweep (Adinets and Merrill, 2022): it reads each key
// once, and writes it to its place among the keys with the same digit.
//
// Loads have loops of their own: compilers keep atomic accesses in the order
// written, so a store between two loads would make the second wait.

struct Params {
#include radix_params.wgsl
    slot: u32,
    table_words: u32, // of one status table
}

#include packed.wgsl

var<storage, read> keys_in: array<Key>;
#if NARROWS
#include half_output.wgsl
#elif !DROPS_KEYS
var<storage, read_write> keys_out: array<Key>;
#endif
#if HAS_VALUES
var<storage, read> values_in: array<Value>;
var<storage, read_write> values_out: array<Value>;
#include value_words.wgsl
#endif
var<storage, read_write> counters: Counters;
var<storage, read> schedule: Schedule;

#include radix_state.wgsl
#include digit.wgsl
#include rank.wgsl
#include look_back.wgsl

alias Keys = array<Key, KEYS_PER_THREAD>;

// Tiles are handed out in the order that workgroups ask, whatever their IDs, so
// every earlier tile has been started. Only thread 0 gets the ticket.
fn draw_ticket(thread: u32) -> u32 {
    var ticket = 0u;
    if thread == 0u {
        ticket = atomicAdd(&counters.tickets[params.slot], 1u);
    }
    return ticket;
}

// Past the end it gives the last element again, which needs no branch.
fn index_in(tile: u32, position: u32) -> u32 {
    return min(tile * TILE_KEYS + position, schedule.count - 1u);
}

fn keys_in_tile(tile: u32) -> u32 {
    return min(schedule.count - tile * TILE_KEYS, TILE_KEYS);
}

fn load_keys(thread: u32, width: u32, tile: u32, keys: ptr<function, Keys>) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if WIDENS
        (*keys)[k] = keys_in[index_in(tile, owned_position(thread, width, k)) / 2u]; // to be unpacked once it has come
#else
        (*keys)[k] = keys_in[index_in(tile, owned_position(thread, width, k))];
#endif
    }
}

// The order within a tile carries nothing if earlier passes found no difference between its
// first and last keys, and keys that tie cannot be told apart. Padding is told by its position.
fn order_matters(count: u32, first: Key, last: Key, digit: Digit) -> bool {
#if HAS_VALUES
    return true;
#else
    let differing = (radix_number(first) ^ radix_number(last)) & bits_below(digit.shift);
    return !bits_equal(differing, Key(0u)) | (schedule.interchangeable == 0u) | (count < TILE_KEYS);
#endif
}

#if ATOMIC_RANKING
// Makes places stable. It is also a barrier.
fn settle_places(thread: u32, width: u32, digits: ptr<function, Words>, places: ptr<function, Words>) {
    stage_tags(thread, width, digits, places);
    if settle_tags(thread) {
        var tags = Words();
        read_staged(thread, TILE_KEYS, &tags);
        workgroupBarrier();
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            atomicStore(&staging[tags[k] & TAG_POSITION], striped_place(thread, k));
        }
        workgroupBarrier();
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            (*places)[k] = atomicLoad(&staging[owned_position(thread, width, k)]);
        }
        workgroupBarrier();
    }
}
#endif

// Leaves the keys' high words staged in digit order. Any low words go through before
// them, so that a tile holds as many 64-bit keys as 32-bit ones.
fn stage_keys(thread: u32, count: u32, keys: ptr<function, Keys>, places: ptr<function, Words>, low_words: ptr<function, Words>) {
#if WIDE_KEYS
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        atomicStore(&staging[(*places)[k]], (*keys)[k].x);
    }
    workgroupBarrier();
    read_staged(thread, count, low_words);
    workgroupBarrier();
#endif
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        atomicStore(&staging[(*places)[k]], high_word((*keys)[k]));
    }
}

// Stores leave a processor slowly, so they share a loop with the work that leads to them.
fn write_keys(thread: u32, count: u32, digit: Digit, low_words: ptr<function, Words>, destinations: ptr<function, Words>) {
    var high_words = Words();
    if thread < count {
        read_staged(thread, count, &high_words);
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if NARROWS
            // Neighbours in the tile with one digit are neighbours in the output.
            let place = used_place(thread, k, count);
            (*destinations)[k] = atomicLoad(&digit_offsets[high_words[k] >> 16u]) + place;
            let beside = place + 1u - 2u * ((*destinations)[k] % 2u);
            let partner = atomicLoad(&staging[min(beside, count - 1u)]);
            store_pair((*destinations)[k], high_words[k] & HALF, partner, (beside < count) & ((partner ^ high_words[k]) <= HALF));
#else
            let key = with_high_word(high_words[k], (*low_words)[k]);
            (*destinations)[k] = atomicLoad(&digit_offsets[digit_of(key, digit)]) + used_place(thread, k, count);
#if !DROPS_KEYS
            keys_out[(*destinations)[k]] = key;
#endif
#endif
        }
    }
}

#if HAS_VALUES
alias Values = array<Value, KEYS_PER_THREAD>;

// Passes the values through workgroup memory, which leaves them in the order of write_keys.
fn order_values(thread: u32, count: u32, values: ptr<function, Values>, places: ptr<function, Words>) {
    var words = array<Words, VALUE_WORDS>();
    for (var word = 0u; word < VALUE_WORDS; word++) { // unroll
        workgroupBarrier();
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            atomicStore(&staging[(*places)[k]], value_words((*values)[k])[word]);
        }
        workgroupBarrier();
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            words[word][k] = atomicLoad(&staging[used_place(thread, k, count)]);
        }
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        (*values)[k] = value_of(words[0][k], words[VALUE_WORDS - 1u][k]);
    }
}
#endif

fn take_digits(thread: u32, width: u32, tile: u32, digit: Digit, keys: ptr<function, Keys>, digits: ptr<function, Words>) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if WIDENS
        (*keys)[k] = unpacked((*keys)[k], thread); // whose positions are all odd or all even
#endif
        (*digits)[k] = digit_of((*keys)[k], digit);
    }
    pad_digits(thread, width, schedule.count - tile * TILE_KEYS, digits);
}

// A persistent workgroup takes tile after tile. Where a processor holds one workgroup
// at a time, nothing else would hide the wait for a launch, a ticket and the keys. Nor
// would anything run while loads and stores queue, so they are spread among the other work.
fn sort_tiles(thread: u32, width: u32, slot: Slot) {
    let digit = nth_digit(slot.digit);
    begin_voting(thread);
    var tile = broadcast(thread, draw_ticket(thread));
    var keys = Keys();
    load_keys(thread, width, tile, &keys);
#if WIDENS
    // No pass comes before this one, so none has found a difference.
    let first_key = 0u;
    let last_key = 0u;
#else
    var first_key = keys_in[index_in(tile, 0u)];
    var last_key = keys_in[index_in(tile, TILE_KEYS - 1u)];
#endif
#if !PERSISTENT
    // Asked after a search for a thread's own buckets, FXC would not see that this is uniform.
    let stably = order_matters(keys_in_tile(tile), first_key, last_key, digit);
#endif
    var digits = Words();
    take_digits(thread, width, tile, digit, &keys, &digits);
    count_digits(thread, width, &digits);

    while tile * TILE_KEYS < schedule.count {
        let count = keys_in_tile(tile);
#if PERSISTENT
        let stably = order_matters(count, first_key, last_key, digit);
        let ticket = draw_ticket(thread);
#endif

        // Counts are published before keys are ranked, so later tiles seldom wait.
        var totals = DigitWords();
        sum_counters(thread, &totals);
        publish_counts(thread, slot, tile, &totals);
        var starts = DigitWords();
        start_counters(thread, &starts);
        var places = Words();
        rank_digits(thread, width, stably, 1u, &digits, &places);
#if PERSISTENT
        let next = broadcast(thread, ticket);
#else
        workgroupBarrier();
#endif
#if HAS_VALUES
        var values = Values();
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            values[k] = values_in[index_in(tile, owned_position(thread, width, k))];
        }
#endif
#if ATOMIC_RANKING
        if stably {
            settle_places(thread, width, &digits, &places);
        }
#endif
#if NARROWS
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            keys[k] = (digits[k] << 16u) | (keys[k] & HALF);
        }
#endif
        var low_words = Words();
        stage_keys(thread, count, &keys, &places, &low_words);

#if PERSISTENT
        // The keys' registers are free now, and the look-back hides these loads.
        load_keys(thread, width, next, &keys);
#if !WIDENS
        first_key = keys_in[index_in(next, 0u)];
        last_key = keys_in[index_in(next, TILE_KEYS - 1u)];
#endif
#endif
        look_back(thread, slot, tile, &totals, &starts);

        var destinations = Words();
        write_keys(thread, count, digit, &low_words, &destinations);
#if HAS_VALUES
        order_values(thread, count, &values, &places);
#elif NARROWS
#if PERSISTENT
        // The next tile clears what neighbours have just read.
        workgroupBarrier();
#endif
#endif
#if PERSISTENT
        tile = next;
        take_digits(thread, width, tile, digit, &keys, &digits);
        clear_counters(thread);
#endif
        // Only the last tile can be too short for a thread, and then there is none to count.
        if thread < count {
            for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
#if PERSISTENT
                count_digit(thread, width, digits[k]);
#endif
#if HAS_VALUES
                values_out[destinations[k]] = values[k];
#endif
            }
        }
#if PERSISTENT
        workgroupBarrier();
#else
        break;
#endif
    }
}

// The pass that only brings the data home. Past the end a thread copies its first
// element again.
fn copy_tile(tile: u32, thread: u32) {
    let end = min((tile + 1u) * TILE_KEYS, schedule.count);
    for (var first = tile * TILE_KEYS + thread; first < end; first += COPY_BATCH * WORKGROUP_SIZE) {
        var indices = array<u32, COPY_BATCH>();
        var keys = array<Key, COPY_BATCH>();
#if HAS_VALUES
        var values = array<Value, COPY_BATCH>();
#endif
        for (var k = 0u; k < COPY_BATCH; k++) { // unroll
            indices[k] = select(first, first + k * WORKGROUP_SIZE, first + k * WORKGROUP_SIZE < end);
            keys[k] = keys_in[indices[k]];
#if HAS_VALUES
            values[k] = values_in[indices[k]];
#endif
        }
        for (var k = 0u; k < COPY_BATCH; k++) { // unroll
#if NARROWS
            let beside = indices[k] ^ 1u;
            store_pair(indices[k], keys[k] & HALF, keys_in[min(beside, schedule.count - 1u)], beside < schedule.count);
#elif !DROPS_KEYS
            keys_out[indices[k]] = keys[k];
#endif
#if HAS_VALUES
            values_out[indices[k]] = values[k];
#endif
        }
    }
}

#if SUBGROUPS
fn run(group: u32, thread: u32, width: u32) {
#else
fn run(group: u32, thread: u32) {
    let width = 0u;
#endif
    let slot = schedule.slots[params.slot];
    if slot.digit == COPY_ONLY {
        copy_tile(group, thread);
    } else {
        sort_tiles(thread, width, slot);
    }
}
