// Plans top-k for one slice whose length is on the device, as the host does for segments.

struct Params {
#include count_params.wgsl
    k: u32,
    group_size: u32,
}

#include deal_row.wgsl
#include count.wgsl

var<storage, read_write> deals: array<Deal>;
var<storage, read_write> minima_count: array<u32>;
var<storage, read_write> candidates_count: array<u32>;

fn run(group: u32, thread: u32) {
    let length = wanted_count();
    let groups = select(0u, length / params.group_size, (length / params.group_size > params.k) & (params.group_size > 1u));
    let candidates = length - (groups - min(groups, params.k)) * params.group_size;
    deals[0] = Deal(0u, groups, params.group_size, 0u, 0u, 0u);
    deals[1] = Deal(0u, 0u, 0u, groups, candidates, min(params.k, length));
    minima_count[0] = groups;
    candidates_count[0] = candidates;
}
