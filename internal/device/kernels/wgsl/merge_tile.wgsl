// The first kernel of merge sort: sorts every piece of a tile. Each thread sorts
// its own keys in registers, and then runs are merged in pairs until one is left.

struct Params {
#include tile_params.wgsl
}

#include tile.wgsl
#include merge_path.wgsl

fn sort_held() {
    for (i, j) in sorting_network(KEYS_PER_THREAD) { // unroll
        let a = held[i];
        let b = held[j];
        let swapped = item_less(b, a);
        held[i] = earlier(a, b, swapped);
        held[j] = later(a, b, swapped);
    }
}

fn hold_own(piece: Piece, count: u32) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        held[k] = Item(ALL_ONES);
        if k < count {
            held[k] = staged(piece.first + piece.lane * KEYS_PER_THREAD + k);
        }
    }
}

// Stages the held items in a run of that many lanes. Every second run falls.
fn stage_run(piece: Piece, count: u32, lanes: u32) {
    let own = piece.lane * KEYS_PER_THREAD;
    let begin = (piece.lane & ~(lanes - 1u)) * KEYS_PER_THREAD;
    let end = min(begin + lanes * KEYS_PER_THREAD, piece.length);
    let falls = (piece.lane & lanes) != 0u;
    let first = piece.first + select(own, end - 1u - (own - begin), falls);
    let step = select(1u, ALL_ONES, falls);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if k < count {
            stage(first + k * step, held[k]);
        }
    }
}

// Merges this thread's run with its sibling, if it has one.
fn merge_sibling(piece: Piece, count: u32, lanes: u32) {
    let run = lanes * KEYS_PER_THREAD;
    let begin = (piece.lane & ~(2u * lanes - 1u)) * KEYS_PER_THREAD;
    if (count > 0u) & (begin + run < piece.length) {
        let total = min(2u * run, piece.length - begin);
        merge_runs(piece.first + begin, run, total, piece.lane * KEYS_PER_THREAD - begin, run);
    }
}

fn run(group: u32, thread: u32) {
    let found = find_tile(group);
    if found.count == 0u {
        return;
    }
    tile = found;
    load_tile(thread, found.count);
    let piece = find_piece(thread);
    let count = min(KEYS_PER_THREAD, piece.length - min(piece.lane * KEYS_PER_THREAD, piece.length));
    workgroupBarrier();

    hold_own(piece, count);
    sort_held();
    stage_run(piece, count, 1u);
    workgroupBarrier();

    for (var lanes = 1u; lanes * KEYS_PER_THREAD < found.longest; lanes *= 2u) {
        merge_sibling(piece, count, lanes);
        workgroupBarrier();
        stage_run(piece, count, 2u * lanes);
        workgroupBarrier();
    }
    store_tile(thread, found.count);
}
