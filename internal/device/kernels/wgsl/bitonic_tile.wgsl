// Sorts every piece of a tile with a bitonic network or, for a slice of many
// tiles, takes the steps of one merge that stay within a tile.

struct Params {
#include tile_params.wgsl
}

#include tile.wgsl
#include bitonic.wgsl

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

fn run(group: u32, thread: u32) {
    let tile = find_tile(group);
    if tile.count == 0u {
        return;
    }
    let piece = load_pieces(tile, thread);
    let end = max(2u * tile.longest, params.merge_size + 1u);
    for (var size = max(2u, params.merge_size); size < end; size *= 2u) {
        for (var distance = min(size, TILE) / 2u; distance > 0u; distance /= 2u) {
            network_step(piece, size, distance);
            workgroupBarrier();
        }
    }
    store_tile(window_of(tile), thread);
}
