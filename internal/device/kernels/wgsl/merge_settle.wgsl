// Comes between merge_splits and a merge pass under a user's comparator, and gives the tiles
// ends that meet. A thread takes one tile.

struct Params {
#include pass_params.wgsl
    tiles: u32,
}

#include pair.wgsl
#include settle.wgsl

var<storage, read> splits_in: array<vec2<u32>>;
var<storage, read_write> splits_out: array<vec2<u32>>;

fn run(workgroup: u32, thread: u32) {
    let group = workgroup * WORKGROUP_SIZE + thread;
    if group >= params.tiles {
        return;
    }
    let pair = find_pair(group);
    if pair.count == 0u {
        return;
    }
#if RAGGED
    let spacing = 1u; // of a slice's tiles; see describe_tile
#else
    let spacing = params.slices;
#endif
    let part = pair.before / TILE;
    let last_part = (pair.total - 1u) / TILE;
    var span = Span(vec2<u32>(0u), vec2<u32>(pair.total, pair.left));
    for (var half = 1u << firstLeadingBit(last_part | 1u); half > 0u; half /= 2u) {
        let middle = middle_part(part, half);
        span = cut(span, middle * TILE, splits_in[group + (min(middle, last_part) - part) * spacing].x, part >= middle);
    }
    splits_out[group] = vec2<u32>(span.first.y, span.last.y);
}
