// Sorts every piece of a tile with a bitonic network or, for a slice of many
// tiles, takes the steps of one merge that stay within a tile.

struct Params {
#include sort_params.wgsl
    slices_per_tile: u32,
    in_place: u32,
    merge_size: u32, // of the one merge to finish; 0 for all those that fit in a tile
}

@group(0) @binding(0) var<uniform> params: Params;

#include tile.wgsl
#include network.wgsl

fn network_step(piece: Piece, size: u32, distance: u32) {
    let lanes = lanes_for(piece.length);
    for (var k = 0u; k < COMPARATORS_PER_THREAD; k++) { // unroll
        let places = comparator(piece.lane + k * lanes, size, distance);
        if (piece.lane < lanes) & (places.y < piece.length) {
            let a = staged(piece.first + places.x);
            let b = staged(piece.first + places.y);
            if item_less(b, a) {
                stage(piece.first + places.x, b);
                stage(piece.first + places.y, a);
            }
        }
    }
}

@compute @workgroup_size(BLOCK_SIZE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let found = find_tile(params.first_group + group.x);
    if found.count == 0u {
        return;
    }
    tile = found;
    load_tile(thread, found.count);
    let piece = find_piece(thread);
    workgroupBarrier();

    let end = max(2u * found.longest, params.merge_size + 1u);
    for (var size = max(2u, params.merge_size); size < end; size *= 2u) {
        for (var distance = min(size, TILE) / 2u; distance > 0u; distance /= 2u) {
            network_step(piece, size, distance);
            workgroupBarrier();
        }
    }
    store_tile(thread, found.count);
}
