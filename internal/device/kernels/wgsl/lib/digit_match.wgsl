// Finds the lanes of a subgroup that hold the same digit, with a ballot for each
// bit (Ashkiani et al., "GPU Multisplit"), at any width from 4 to 128.

#if WIDE_SUBGROUPS
alias Lanes = vec4<u32>;

fn lanes_where(condition: bool) -> Lanes {
    return subgroupBallot(condition);
}

fn lanes_before(lane: u32) -> Lanes {
    let word = Lanes(0u, 1u, 2u, 3u);
    let own_word = Lanes(lane >> 5u);
    let partial = select(Lanes(0u), Lanes((1u << (lane & 31u)) - 1u), word == own_word);
    return select(partial, Lanes(0xffffffffu), word < own_word);
}

fn count_lanes(lanes: Lanes) -> u32 {
    let counts = countOneBits(lanes);
    return counts.x + counts.y + counts.z + counts.w;
}

fn first_lane(lanes: Lanes) -> u32 {
    // An empty word gives all ones, which no other word's lane exceeds.
    let first = firstTrailingBit(lanes) | Lanes(0u, 32u, 64u, 96u);
    return min(min(first.x, first.y), min(first.z, first.w));
}
#else
alias Lanes = u32;

fn lanes_where(condition: bool) -> Lanes {
    return subgroupBallot(condition).x;
}

fn lanes_before(lane: u32) -> Lanes {
    return (1u << lane) - 1u;
}

fn count_lanes(lanes: Lanes) -> u32 {
    return countOneBits(lanes);
}

fn first_lane(lanes: Lanes) -> u32 {
    return firstTrailingBit(lanes);
}
#endif

struct Match {
    peers: u32,  // how many lanes have the digit, this one included
    rank: u32,   // how many of them are below this one
    leader: u32, // the lowest of them
}

fn match_digit(digit: u32, lane: u32) -> Match {
    // Complements set the bits past a narrow subgroup's end; this mask has none.
    var peers = lanes_where(true);
    for (var bit = 0u; bit < 8u; bit++) { // unroll
        let is_set = (digit & (1u << bit)) != 0u;
        peers &= lanes_where(is_set) ^ Lanes(select(0xffffffffu, 0u, is_set));
    }
    return Match(count_lanes(peers), count_lanes(peers & lanes_before(lane)), first_lane(peers));
}
