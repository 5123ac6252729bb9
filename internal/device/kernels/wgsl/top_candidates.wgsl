// Lists the indices among which each slice's first k must be; see members.wgsl.

struct Params {
#include top_params.wgsl
}

var<storage, read> minima: array<u32>; // sorted in each slice
var<storage, read_write> candidates: array<u32>;

#if UNEVEN
#include deals.wgsl

fn share_start(deal: Deal) -> u32 { return deal.first_candidate; }

fn run(workgroup: u32, thread: u32) {
    let i = workgroup * WORKGROUP_SIZE + thread;
    let slice = find_deal(i);
    if slice == params.slices {
        return;
    }
    let deal = deals[slice];
    let candidate = i - deal.first_candidate;
    let members = min(params.k, deal.groups) * deal.group_size;
    var position = deal.groups * deal.group_size + candidate - members;
    if candidate < members {
        let group = (minima[deal.first_minimum + candidate / deal.group_size] - deal.start) % deal.groups;
        position = group + candidate % deal.group_size * deal.groups;
    }
    candidates[i] = deal.start + position;
}
#else
#include members.wgsl

fn run(workgroup: u32, thread: u32) {
    let i = workgroup * WORKGROUP_SIZE + thread;
    let candidate = place_of(i, member_count(), 1u);
    if candidate.slice < params.slices {
        let position = member_position(candidate.slice, candidate.position);
        candidates[i] = slice_start(candidate.slice, params.length, params.stride) + position * params.stride;
    }
}
#endif
