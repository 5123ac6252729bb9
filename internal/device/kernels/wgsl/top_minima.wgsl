// The one step of top-k that reads every key. It deals each slice out to groups,
// as cards are dealt, and writes the index of each group's first key in the order.

struct Params {
#include top_params.wgsl
#if LONG_KEYS
    key_words: u32,
#endif
}

#include item.wgsl
#include axis.wgsl

var<storage, read_write> minima: array<u32>;

const LOADS_IN_FLIGHT: u32 = 8u;

#if UNEVEN
#include deals.wgsl

fn share_start(deal: Deal) -> u32 { return deal.first_minimum; }

fn run(workgroup: u32, thread: u32) {
    let i = workgroup * WORKGROUP_SIZE + thread;
    let slice = find_deal(i);
    if slice == params.slices {
        return;
    }
    let deal = deals[slice];
    let first = deal.start + i - deal.first_minimum;

    var least = Item(ALL_ONES);
    for (var member = 0u; member < deal.group_size; member += LOADS_IN_FLIGHT) {
        for (var k = 0u; k < LOADS_IN_FLIGHT; k++) { // unroll
            let item = item_at(first + min(member + k, deal.group_size - 1u) * deal.groups);
            least = earlier(least, item, item_less(item, least));
        }
    }
    minima[i] = least.x;
}
#else
fn run(workgroup: u32, thread: u32) {
    let i = workgroup * WORKGROUP_SIZE + thread;
    if i >= params.slices * params.groups {
        return;
    }
    // Neighbouring threads read neighbouring keys, whatever the stride.
    let group = place_of(i, params.groups, params.stride);
    let first = slice_start(group.slice, params.length, params.stride) + group.position * params.stride;

    var least = Item(ALL_ONES);
    for (var member = 0u; member < params.group_size; member += LOADS_IN_FLIGHT) {
        for (var k = 0u; k < LOADS_IN_FLIGHT; k++) { // unroll
            let item = item_at(first + min(member + k, params.group_size - 1u) * params.groups * params.stride);
            least = earlier(least, item, item_less(item, least));
        }
    }
    minima[group.slice * params.groups + group.position] = least.x;
}
#endif
