// Gives each key of a tile its place when the tile is put in the order of a digit.
// The phases are count_digits, sum_counters, start_counters and rank_digits.
//
// A group of lanes owns neighbouring keys, and has a counter for every digit. Each
// lane owns every group_lanes-th of those keys. Stability rests on this.

#include scan.wgsl
#include vote.wgsl
#if SUBGROUPS
#include digit_match.wgsl
#endif

alias Words = array<u32, KEYS_PER_THREAD>;
// For the digits thread, thread + WORKGROUP_SIZE, ...
alias DigitWords = array<u32, DIGITS_PER_THREAD>;

// First the groups' counters, and then a word for each key.
var<workgroup> staging: array<atomic<u32>, STAGING_WORDS>;

// A gap after every 32 counters keeps the digits of one set bit, which sparse keys
// favour, out of zero's bank.
export const COUNTER_ROW: u32 = 264u;

fn counter_of(group: u32, digit: u32) -> u32 {
    return group * COUNTER_ROW + digit + (digit >> 5u);
}

fn group_lanes(width: u32) -> u32 {
#if BARRIER_RANKING
    return 16u;
#else
    return max(width, 32u);
#endif
}

// Where a thread's k-th key lies in the tile.
fn owned_position(thread: u32, width: u32, k: u32) -> u32 {
    let lanes = group_lanes(width);
    return thread / lanes * lanes * KEYS_PER_THREAD + thread % lanes + k * lanes;
}

// Once a tile is staged, neighbouring threads take neighbouring places.
fn striped_place(thread: u32, k: u32) -> u32 {
    return thread + k * WORKGROUP_SIZE;
}

// A short tile is padded with the last digit, so a stable ranking leaves the padding last.
fn pad_digits(thread: u32, width: u32, count: u32, digits: ptr<function, Words>) {
    if count < TILE_KEYS {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            (*digits)[k] = select(RADIX - 1u, (*digits)[k], owned_position(thread, width, k) < count);
        }
    }
}

fn clear_counters(thread: u32) {
    for (var i = 0u; i < COUNTERS_PER_THREAD; i++) { // unroll
        atomicStore(&staging[striped_place(thread, i)], 0u);
    }
    workgroupBarrier();
}

fn count_digit(thread: u32, width: u32, digit: u32) {
    atomicAdd(&staging[counter_of(thread / group_lanes(width), digit)], 1u);
}

fn count_digits(thread: u32, width: u32, digits: ptr<function, Words>) {
    clear_counters(thread);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        count_digit(thread, width, (*digits)[k]);
    }
    workgroupBarrier();
}

// Finds the tile's count of each digit.
fn sum_counters(thread: u32, totals: ptr<function, DigitWords>) {
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        let digit = striped_place(thread, d);
        var total = 0u;
        if digit < RADIX {
            for (var group = 0u; group < GROUPS; group++) { // unroll
                total += atomicLoad(&staging[counter_of(group, digit)]);
            }
            scan_put(digit, total);
        }
        (*totals)[d] = total;
    }
}

// Finds where each digit starts in the tile, and sets each counter to its first place.
// Loads go in batches: compilers keep atomic accesses in the order written.
fn start_counters(thread: u32, starts: ptr<function, DigitWords>) {
    workgroupBarrier();
    scan_rows(thread);
    workgroupBarrier();
    for (var d = 0u; d < DIGITS_PER_THREAD; d++) { // unroll
        let digit = striped_place(thread, d);
        (*starts)[d] = 0u;
        if digit < RADIX {
            var place = scan_prefix(digit);
            (*starts)[d] = place;
            for (var batch = 0u; batch < GROUP_BATCHES; batch++) { // unroll
                var counts = array<u32, BATCH_GROUPS>();
                for (var i = 0u; i < BATCH_GROUPS; i++) { // unroll
                    counts[i] = atomicLoad(&staging[counter_of(batch * BATCH_GROUPS + i, digit)]);
                }
                for (var i = 0u; i < BATCH_GROUPS; i++) { // unroll
                    atomicStore(&staging[counter_of(batch * BATCH_GROUPS + i, digit)], place);
                    place += counts[i];
                }
            }
        }
    }
    workgroupBarrier();
}

#if SUBGROUPS
// A group is one subgroup or, below 32 lanes, as many as make 32. Those take turns on
// its counters, so narrow hardware needs no more workgroup memory. Only a barrier
// orders one lane's update of a counter before another's.
fn rank_stably(thread: u32, width: u32, digit: u32) -> u32 {
    let counter = counter_of(thread / group_lanes(width), digit);
    let lane = thread & (width - 1u);
    let matched = match_digit(digit, lane);
    var before = 0u;
    for (var turn = 0u; turn < group_lanes(width); turn += width) {
        if matched.rank == 0u && turn + lane == thread % group_lanes(width) {
            before = atomicAdd(&staging[counter], matched.peers);
        }
        workgroupBarrier();
    }
    return subgroupShuffle(before, matched.leader) + matched.rank;
}
#elif BARRIER_RANKING
// A counter holds a place and, above it, a sum of lane bits. What a round adds to that
// is the mask of the lanes that have the digit.
fn rank_stably(thread: u32, width: u32, digit: u32) -> u32 {
    let counter = counter_of(thread / 16u, digit);
    let lane_bit = 0x10000u << (thread % 16u);
    let before = atomicLoad(&staging[counter]);
    workgroupBarrier();
    atomicAdd(&staging[counter], lane_bit | 1u);
    workgroupBarrier();
    let peers = atomicLoad(&staging[counter]) - before;
    return (before & 0xffffu) + countOneBits(peers & (lane_bit - 0x10000u));
}
#endif

// A barrier must follow, before staging is used again. Under Atomic ranking the places
// are stable only once settle_tags has seen to it.
//
// Where NVIDIA's compiler can see that one is 1, it tests whether all lanes share a counter.
// That pays for digits that come in runs, and slows others.
fn rank_digits(thread: u32, width: u32, stably: bool, one: u32, digits: ptr<function, Words>, places: ptr<function, Words>) {
#if !ATOMIC_RANKING
    if stably {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            (*places)[k] = rank_stably(thread, width, (*digits)[k]);
        }
        return;
    }
#endif
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        (*places)[k] = atomicAdd(&staging[counter_of(thread / group_lanes(width), (*digits)[k])], one);
    }
}

// A tag is a key's digit above its position, so the tags of a stable order rise.
const TAG_POSITION: u32 = 0xffffu;

fn stage_tags(thread: u32, width: u32, digits: ptr<function, Words>, places: ptr<function, Words>) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        atomicStore(&staging[(*places)[k]], ((*digits)[k] << 16u) + owned_position(thread, width, k));
    }
    workgroupBarrier();
}

// In place of padding a thread takes its last element again. A branch round each
// store would also take in the loads that lead to it, and have them wait in turn.
fn used_place(thread: u32, k: u32, count: u32) -> u32 {
    return min(striped_place(thread, k), striped_place(thread, (count - 1u - thread) / WORKGROUP_SIZE));
}

fn read_staged(thread: u32, count: u32, words: ptr<function, Words>) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        (*words)[k] = atomicLoad(&staging[used_place(thread, k, count)]);
    }
}

#if ATOMIC_RANKING
// A round of odd-even transposition sort. No tag is further from its place than its
// group has keys of its digit, which is seldom more than a few.
fn repair_tags(thread: u32) {
    for (var parity = 0u; parity < 2u; parity++) {
        for (var place = 2u * thread + parity; place + 1u < TILE_KEYS; place += 2u * WORKGROUP_SIZE) {
            let first = atomicLoad(&staging[place]);
            let second = atomicLoad(&staging[place + 1u]);
            atomicStore(&staging[place], min(first, second));
            atomicStore(&staging[place + 1u], max(first, second));
        }
        workgroupBarrier();
    }
}

// Hardware tends to serve the lanes of an atomic in order, and nothing promises that
// it will. So this proves that the staged tags rise, and repairs them until they do. It
// returns whether it had to, and is also a barrier.
fn settle_tags(thread: u32) -> bool {
    var repaired = false;
    loop {
        // Blocks of an odd length start in different banks.
        let first = thread * ODD_KEYS_PER_THREAD;
        var before = atomicLoad(&staging[min(first, TILE_KEYS - 1u)]);
        var disorder = false;
        for (var k = 0u; k < ODD_KEYS_PER_THREAD; k++) { // unroll
            let tag = atomicLoad(&staging[min(first + k + 1u, TILE_KEYS - 1u)]);
            disorder |= tag < before;
            before = tag;
        }
        if vote(thread, u32(disorder)) == 0u {
            break;
        }
        repair_tags(thread);
        repaired = true;
    }
    return repaired;
}
#endif
