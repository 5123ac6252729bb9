// Ranking with hardware subgroups. A group is one subgroup or, below 32 lanes,
// as many as make 32. Those take turns on one set of counters, so narrow
// hardware needs no more workgroup memory.

#include digit_match.wgsl

var<private> width: u32;

fn group_lanes() -> u32 {
    return max(width, 32u);
}

// A digit has one leader at a time, so this need not be one atomic step.
fn add_to_counter(digit: u32, keys: u32) -> u32 {
    let before = atomicLoad(&staging[own_counters + digit]);
    atomicStore(&staging[own_counters + digit], before + keys);
    return before;
}

// Gives each place the key's rank. The group's counters start at its first ranks.
// Only a barrier orders one lane's update of a counter before another's.
fn rank_in_order(lanes: u32) {
    let lane = thread & (lanes - 1u);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let matched = match_digit(places[k], lane);
        var before = 0u;
        for (var turn = 0u; turn < max(lanes, 32u); turn += lanes) {
            if matched.rank == 0u && turn + lane == thread % group_lanes() {
                before = add_to_counter(places[k], matched.peers);
            }
            workgroupBarrier();
        }
        places[k] |= (subgroupShuffle(before, matched.leader) + matched.rank) << 8u;
    }
}
