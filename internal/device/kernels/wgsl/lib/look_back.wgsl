// Finds how many keys of each digit the earlier tiles of a OneSweep pass hold.
//
// WebGPU does not promise that an earlier workgroup will ever run again while
// this one waits. So after MAX_POLLS the workgroup counts that tile itself
// (Smith, Levien and Owens, "Decoupled Fallback", 2025).

// A poll takes a few hundred nanoseconds on a discrete GPU, so this waits about as
// long as a healthy tile can lag.
const MAX_POLLS: u32 = 64u;

// How many status words a digit reads at once, since each takes a trip to memory. On
// an H200 four made a pass a tenth faster than one did, and eight made it slower.
const WINDOW: u32 = 4u;

// A status word is a flag and a number. The flags are the high bits, so that
// atomicMax never replaces a word with one that says less.
const STATUS_COUNT: u32 = 0x40000000u;     // the number is this tile's count
const STATUS_INCLUSIVE: u32 = 0x80000000u; // it includes all earlier tiles
const STATUS_NUMBER: u32 = 0x3fffffffu;

// What to add to a staged key's place to get its place in the output.
var<workgroup> digit_offsets: array<atomic<u32>, RADIX>;

// Passes alternate between two tables, and each clears the other for the next.
fn status_index(ordinal: u32, tile: u32, digit: u32) -> u32 {
    return (ordinal & 1u) * params.table_words + tile * RADIX + digit;
}

fn publish_counts(thread: u32, slot: Slot, tile: u32, totals: ptr<function, DigitWords>) {
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        let digit = striped_place(thread, d);
        if digit < RADIX {
            atomicStore(&counters.status[status_index(slot.ordinal, tile, digit)], STATUS_COUNT | (*totals)[d]);
            atomicStore(&counters.status[status_index(slot.ordinal + 1u, tile, digit)], 0u);
        }
    }
}

struct Walk {
    tiles_left: u32,
    keys: u32, // in the tiles behind it
}

fn walk_back(slot: Slot, digit: u32, start: Walk) -> Walk {
    var walk = start;
    var polls = 0u;
    while walk.tiles_left > 0u && polls < MAX_POLLS {
        var statuses = array<u32, WINDOW>();
        for (var i = 0u; i < WINDOW; i++) { // unroll
            statuses[i] = atomicLoad(&counters.status[status_index(slot.ordinal, max(walk.tiles_left, i + 1u) - (i + 1u), digit)]);
        }
        var going = true;
        for (var i = 0u; i < WINDOW; i++) { // unroll
            going &= (statuses[i] != 0u) & (walk.tiles_left > 0u);
            if going {
                walk.keys += statuses[i] & STATUS_NUMBER;
                walk.tiles_left = select(walk.tiles_left - 1u, 0u, statuses[i] >= STATUS_INCLUSIVE);
            }
        }
        polls += u32(statuses[0] == 0u);
    }
    return walk;
}

// Counts an earlier tile from the pass's input, which nothing writes, and takes the
// walks that wait for it past it. It borrows digit_offsets.
fn fall_back(thread: u32, slot: Slot, stalled: u32, walks: ptr<function, array<Walk, DIGITS_PER_THREAD>>) {
    for (var digit = thread; digit < RADIX; digit += WORKGROUP_SIZE) {
        atomicStore(&digit_offsets[digit], 0u);
    }
    workgroupBarrier();
    for (var i = thread; i < TILE_KEYS; i += WORKGROUP_SIZE) {
#if WIDENS
        atomicAdd(&digit_offsets[digit_of(unpacked(keys_in[(stalled * TILE_KEYS + i) / 2u], i), nth_digit(slot.digit))], 1u);
#else
        atomicAdd(&digit_offsets[digit_of(keys_in[stalled * TILE_KEYS + i], nth_digit(slot.digit))], 1u);
#endif
    }
    workgroupBarrier();
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        let digit = striped_place(thread, d);
        if digit < RADIX && (*walks)[d].tiles_left == stalled + 1u {
            let count = atomicLoad(&digit_offsets[digit]);
            atomicMax(&counters.status[status_index(slot.ordinal, stalled, digit)], STATUS_COUNT | count);
            (*walks)[d] = Walk(stalled, (*walks)[d].keys + count);
        }
    }
}

// Publishes this tile's inclusive counts and fills digit_offsets. It ends in a barrier.
fn look_back(thread: u32, slot: Slot, tile: u32, totals: ptr<function, DigitWords>, starts: ptr<function, DigitWords>) {
    var walks = array<Walk, DIGITS_PER_THREAD>();
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        walks[d].tiles_left = tile;
    }
    loop {
        var tiles_left = 0u;
        for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
            let digit = striped_place(thread, d);
            if digit < RADIX {
                let bucket_start = schedule.bucket_starts[slot.digit * RADIX + digit];
                let walk = walk_back(slot, digit, walks[d]);
                walks[d] = walk;
                tiles_left = max(tiles_left, walk.tiles_left);
                if walk.tiles_left == 0u {
                    atomicStore(&counters.status[status_index(slot.ordinal, tile, digit)], STATUS_INCLUSIVE | (walk.keys + (*totals)[d]));
                    atomicStore(&digit_offsets[digit], bucket_start + walk.keys - (*starts)[d]);
                }
            }
        }
        let most_left = vote(thread, tiles_left);
        if most_left == 0u {
            break;
        }
        fall_back(thread, slot, most_left - 1u, &walks);
    }
}
