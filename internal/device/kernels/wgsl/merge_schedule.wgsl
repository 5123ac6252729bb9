// Sizes the merge sort of slices whose lengths an earlier step has tallied. The host queues
// the passes that their room could need, and only the last few, or none, get workgroups.

struct Params {
#include indirect_params.wgsl
    slices: u32,
    tile_keys: u32,
    pass_keys: u32, // in the tile of a pass
    passes: u32,
}

var<storage, read_write> tallies: array<u32>; // and then the length of the last merge's runs

#include indirect.wgsl
#include vote.wgsl

// The first two dispatches sort the tiles, ahead of an even and an odd number of passes. The
// passes follow, the last first.
export const LAST_PASS: u32 = 2u;

fn groups_for(longest: u32, tile_keys: u32) -> u32 {
    return params.slices * ((longest + tile_keys - 1u) / tile_keys);
}

fn run(group: u32, thread: u32) {
    begin_voting(thread);
    var own_longest = 1u;
    for (var slice = thread; slice < params.slices; slice += WORKGROUP_SIZE) {
        own_longest = max(own_longest, tallies[slice]);
    }
    workgroupBarrier();
    let longest = vote(thread, own_longest);
    let needed = 32u - countLeadingZeros((longest - 1u) / params.tile_keys);
    for (var dispatch = thread; dispatch < LAST_PASS + params.passes; dispatch += WORKGROUP_SIZE) {
        if dispatch < LAST_PASS {
            set_dispatch(dispatch, select(0u, groups_for(longest, params.tile_keys), dispatch == needed % 2u));
        } else {
            set_dispatch(dispatch, select(0u, groups_for(longest, params.pass_keys), dispatch < LAST_PASS + needed));
        }
    }
    if thread == 0u {
        tallies[params.slices] = (params.tile_keys << needed) / 2u;
    }
}
