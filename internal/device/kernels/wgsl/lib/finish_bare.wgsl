// Finishes a tile of 32-bit keys that carry nothing, and tie only when their bits
// are the same. Their ranks are staged by bin, and then each thread sorts a block
// of them in registers: its own, then one shifted by half, until all is in order.
// Two rounds do for bins of half a block, and any number of equal keys costs nothing.

// About the cost of two passes.
const MAX_ROUNDS: u32 = 16u;

// The last round after which a thread saw disorder.
var<workgroup> disordered_round: atomic<u32>;

var<private> held: array<u32, KEYS_PER_THREAD>;

fn sort_held() {
    for (i, j) in sorting_network(KEYS_PER_THREAD) { // unroll
        let least = min(held[i], held[j]);
        held[j] = max(held[i], held[j]);
        held[i] = least;
    }
}

fn stage_ranks() {
    held = no_words();
    if has_keys() {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            let start = atomicLoad(&staging[bin_of(k)]) >> 16u;
            places[k] = select(start + places[k], position_of(k), is_padding(k));
            held[k] = select(ordered_bits(keys[k]), 0xffffffffu, is_padding(k));
        }
    }
    workgroupBarrier();
    if has_keys() {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            atomicStore(&staging[places[k]], held[k]);
        }
    } else if position_of(0u) < tile_count + KEYS_PER_THREAD {
        // The last block may reach this far.
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            atomicStore(&staging[position_of(k)], 0xffffffffu);
        }
    }
    if thread == 0u {
        atomicStore(&disordered_round, 0u);
    }
}

// Blocks have an odd length, so neighbouring threads use different banks.
fn sort_block(first: u32) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        held[k] = atomicLoad(&staging[first + k]);
    }
    sort_held();
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        atomicStore(&staging[first + k], held[k]);
    }
}

// Returns false if MAX_ROUNDS are not enough.
fn sort_blocks() -> bool {
    for (var round = 0u; round < MAX_ROUNDS; round++) {
        let first = thread * KEYS_PER_THREAD + (round & 1u) * (KEYS_PER_THREAD / 2u);
        workgroupBarrier();
        if (first < tile_count) & (first + KEYS_PER_THREAD <= TILE_KEYS) {
            sort_block(first);
        }
        if (round & 1u) == 0u {
            continue;
        }
        workgroupBarrier();
        if first < tile_count {
            if atomicLoad(&staging[first - 1u]) > atomicLoad(&staging[first]) {
                atomicMax(&disordered_round, round);
            }
        }
        workgroupBarrier();
        if broadcast(thread, atomicLoad(&disordered_round)) != round {
            return true;
        }
    }
    return false;
}

fn sort_bins() -> bool {
    stage_ranks();
    if !sort_blocks() {
        give_up();
        return false;
    }
    begin_phase(atomicLoad(&giving_up));
    held = no_words();
    if has_keys() {
        for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
            held[k] = atomicLoad(&staging[position_of(k)]);
        }
    }
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if position_of(k) < tile_count {
            home_keys[tile_start + position_of(k)] = key_with_bits(held[k]);
        }
    }
    return true;
}
