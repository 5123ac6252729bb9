// What a tile kernel sorts. A tile holds pieces: several short slices, or one
// part of a long slice. Each piece has a thread for every KEYS_PER_THREAD keys.

#include slices.wgsl
#include staging.wgsl

export struct Tile {
    start: u32,       // the address of its first key
    count: u32,       // of keys
    longest: u32,     // the length of its longest piece
    first_piece: u32, // a row of the table of pieces, or the number of a slice
    pieces: u32,
}

// One thread's view of its piece. A thread that has none gets a lane past the end.
struct Piece {
    first: u32, // position in the tile
    length: u32,
    lane: u32,  // the thread's number among the piece's threads
}

fn lanes_for(length: u32) -> u32 {
    return (length + KEYS_PER_THREAD - 1u) / KEYS_PER_THREAD;
}

#if RAGGED
var<storage, read> tiles: array<Tile>;
// x holds the position in its high half and the first thread in its low; y is the length.
var<storage, read> pieces: array<vec2<u32>>;

fn find_tile(group: u32) -> Tile {
    return tiles[group];
}

fn find_piece(tile: Tile, thread: u32) -> Piece {
    var low = tile.first_piece;
    var high = low + tile.pieces - 1u;
    while low < high {
        let middle = (low + high + 1u) / 2u;
        if (pieces[middle].x & 0xffffu) <= thread {
            low = middle;
        } else {
            high = middle - 1u;
        }
    }
    let row = pieces[low];
    return Piece(row.x >> 16u, row.y, thread - (row.x & 0xffffu));
}
#else
fn find_tile(group: u32) -> Tile {
#if TALLIED
    let slice = group % params.slices;
    let offset = min(group / params.slices * TILE, count_in[slice]);
    let length = min(TILE, count_in[slice] - offset);
    return Tile(slice * params.length + offset, length, length, slice, 1u);
#else
    let bundles = (params.slices + params.slices_per_tile - 1u) / params.slices_per_tile;
    let slice = group % bundles * params.slices_per_tile;
    let offset = min(group / bundles * TILE, slice_length());
    let length = min(TILE, slice_length() - offset);
    let slices = min(params.slices_per_tile, params.slices - slice);
    let start = slice_start(slice, params.length, slice_stride()) + offset * slice_stride();
    return Tile(start, slices * length, length, slice, slices);
#endif
}

fn find_piece(tile: Tile, thread: u32) -> Piece {
    let lanes = lanes_for(tile.longest);
    let piece = min(thread / lanes, tile.pieces - 1u);
    return Piece(piece * tile.longest, tile.longest, thread - piece * lanes);
}
#endif

fn window_of(tile: Tile) -> Window {
    return Window(tile.count, tile.start, tile.first_piece, tile.pieces, tile.longest);
}

// Stages the whole tile, and returns this thread's piece of it.
fn load_pieces(tile: Tile, thread: u32) -> Piece {
    load_tile(window_of(tile), thread);
    let piece = find_piece(tile, thread);
    workgroupBarrier();
    return piece;
}
