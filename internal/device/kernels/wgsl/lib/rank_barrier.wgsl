// Ranking without subgroups. Sixteen neighbouring invocations form a group, so
// that one word holds both a digit's count and, above it, a sum of lane bits.
// What a round adds to that word is the mask of the lanes that have the digit.

fn group_lanes() -> u32 {
    return 16u;
}

// Gives each place the key's rank. The group's counters start at its first ranks.
fn rank_in_order(lanes: u32) {
    let lane_bit = 0x10000u << (thread & 15u);
    let lanes_below = lane_bit - 0x10000u;
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let counter = own_counters + places[k];
        let before = atomicLoad(&staging[counter]);
        workgroupBarrier();
        atomicAdd(&staging[counter], lane_bit | 1u);
        workgroupBarrier();
        let peers = atomicLoad(&staging[counter]) - before;
        places[k] |= ((before & 0xffffu) + countOneBits(peers & lanes_below)) << 8u;
    }
}
