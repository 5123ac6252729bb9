// Ranking with hardware subgroups. A group is one subgroup or, below 32 lanes,
// as many as make 32. Those take turns on one set of counters, so narrow
// hardware needs no more workgroup memory.

#include digit_match.wgsl

@group(0) @binding(8) var<storage, read_write> verdict: atomic<u32>;

var<private> width: u32;

// A constant where the device has one width.
fn subgroup_lanes() -> u32 {
    return clamp(width, SUBGROUP_MIN, SUBGROUP_MAX);
}

fn group_lanes() -> u32 {
    return max(subgroup_lanes(), 32u);
}

// Vulkan promises neither full subgroups nor that they hold neighbouring
// invocations, and each pipeline may get its own width. The driver runs this
// once on every pipeline, and does without subgroups if it fails.
fn check_subgroups(lane: u32) {
    let running = subgroupAdd(1u);
    let first_thread = subgroupMin(thread);
    let as_reported = running == width && width == subgroup_lanes();
    if !as_reported || lane != thread % width || first_thread != thread - lane {
        atomicOr(&verdict, 1u);
    }
}

// A digit has one leader at a time, so this need not be one atomic step.
fn add_to_counter(digit: u32, keys: u32) -> u32 {
    let before = atomicLoad(&staging[own_counters + digit]);
    atomicStore(&staging[own_counters + digit], before + keys);
    return before;
}

// Gives each place the key's rank. The group's counters start at its first ranks.
fn rank_in_order() {
    let lane = thread & (subgroup_lanes() - 1u);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let matched = match_digit(places[k], lane);
        var before = 0u;
#if NARROW_SUBGROUPS
        for (var turn = 0u; turn < group_lanes(); turn += subgroup_lanes()) {
            if matched.rank == 0u && turn + lane == thread % group_lanes() {
                before = add_to_counter(places[k], matched.peers);
            }
            workgroupBarrier();
        }
#else
        if matched.rank == 0u {
            before = add_to_counter(places[k], matched.peers);
        }
        subgroupBarrier();
#endif
        places[k] |= (subgroupShuffle(before, matched.leader) + matched.rank) << 8u;
    }
}
