// The keys among which a slice's first k must be: the members of the k groups with the least
// minima, and then the few that the deal left over. Any other key has k minima ahead of it.

#include axis.wgsl

fn member_count() -> u32 {
    return params.length - (params.groups - params.k) * params.group_size;
}

// Returns the position of the n-th in its slice.
fn member_position(slice: u32, n: u32) -> u32 {
    let minimum = minima[slice * params.groups + min(n / params.group_size, params.k - 1u)];
    let group = place_of(minimum, params.length, params.stride).position / params.hand % params.groups;
    let member = n % params.group_size;
    let dealt = (group + member / params.hand * params.groups) * params.hand + member % params.hand;
    let left_over = (params.groups - params.k) * params.group_size + n;
    return select(left_over, dealt, n < params.k * params.group_size);
}
