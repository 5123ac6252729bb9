// Finds how many keys of each digit the earlier tiles hold.
//
// WebGPU does not promise that an earlier workgroup will ever run again while
// this one waits. So after MAX_POLLS the workgroup counts that tile itself
// (Smith, Levien and Owens, "Decoupled Fallback", 2025).

// A status word is a flag and a number. The flags are the high bits, so that
// atomicMax never replaces a word with one that says less.
const STATUS_COUNT: u32 = 0x40000000u;     // the number is this tile's count
const STATUS_INCLUSIVE: u32 = 0x80000000u; // it includes all earlier tiles
const STATUS_NUMBER: u32 = 0x3fffffffu;

// The latest tile that some digit has given up waiting for, plus one.
var<workgroup> stalled_tile: atomic<u32>;

// For each of this thread's digits: the tiles not yet added, and the sum so far.
var<private> tiles_left: array<u32, DIGITS_PER_THREAD>;
var<private> earlier_keys: array<u32, DIGITS_PER_THREAD>;

fn reset_stalled_tile() {
    if thread == 0u {
        atomicStore(&stalled_tile, 0u);
    }
}

// Passes alternate between two tables, and each clears the other for the next.
fn status_index(ordinal: u32, of_tile: u32, digit: u32) -> u32 {
    return (ordinal & 1u) * params.table_words + of_tile * RADIX + digit;
}

fn publish_count(digit: u32, count: u32) {
    atomicStore(&tallies.status[status_index(slot.ordinal, tile, digit)], STATUS_COUNT | count);
    atomicStore(&tallies.status[status_index(slot.ordinal + 1u, tile, digit)], 0u);
}

struct Walk {
    tiles_left: u32,
    keys: u32,
}

fn walk_back(digit: u32, start: Walk) -> Walk {
    var walk = start;
    var polls = 0u;
    while walk.tiles_left > 0u && polls < MAX_POLLS {
        // Several words at once, since each takes a trip to memory.
        var statuses = array<u32, WINDOW>();
        for (var i = 0u; i < WINDOW; i++) { // unroll
            statuses[i] = atomicLoad(&tallies.status[status_index(slot.ordinal, max(walk.tiles_left, i + 1u) - (i + 1u), digit)]);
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

// Counts an earlier tile from the pass's input, which nothing writes. It borrows
// digit_offsets, and each thread finds its digits' counts there afterwards.
fn recount(stalled: u32) {
    for (var digit = thread; digit < RADIX; digit += WORKGROUP_SIZE) {
        atomicStore(&digit_offsets[digit], 0u);
    }
    workgroupBarrier();
    reset_stalled_tile();
    for (var i = thread; i < TILE_KEYS; i += WORKGROUP_SIZE) {
        atomicAdd(&digit_offsets[digit_of(keys_in[stalled * TILE_KEYS + i], pass_digit)], 1u);
    }
    workgroupBarrier();
}

fn fall_back(stalled: u32) {
    recount(stalled);
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        let digit = thread + d * WORKGROUP_SIZE;
        if digit < RADIX && tiles_left[d] == stalled + 1u {
            let count = atomicLoad(&digit_offsets[digit]);
            atomicMax(&tallies.status[status_index(slot.ordinal, stalled, digit)], STATUS_COUNT | count);
            earlier_keys[d] += count;
            tiles_left[d] = stalled;
        }
    }
}

// Publishes this tile's inclusive counts and fills digit_offsets.
fn look_back() {
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        tiles_left[d] = tile;
        earlier_keys[d] = 0u;
    }
    loop {
        for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
            let digit = thread + d * WORKGROUP_SIZE;
            if digit < RADIX {
                let bucket_start = schedule.bucket_starts[slot.digit * RADIX + digit];
                let walk = walk_back(digit, Walk(tiles_left[d], earlier_keys[d]));
                tiles_left[d] = walk.tiles_left;
                earlier_keys[d] = walk.keys;
                if walk.tiles_left == 0u {
                    let inclusive = STATUS_INCLUSIVE | (walk.keys + digit_counts[d]);
                    atomicStore(&tallies.status[status_index(slot.ordinal, tile, digit)], inclusive);
                    atomicStore(&digit_offsets[digit], bucket_start + walk.keys - atomicLoad(&digit_starts[digit]));
                } else {
                    atomicMax(&stalled_tile, walk.tiles_left);
                }
            }
        }
        workgroupBarrier();
        let stalled = broadcast(thread, atomicLoad(&stalled_tile));
        if stalled == 0u {
            break;
        }
        fall_back(stalled - 1u);
    }
}
