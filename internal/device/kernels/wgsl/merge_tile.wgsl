// The first kernel of merge sort: sorts every piece of a tile. Each thread sorts
// its own keys in registers, and then runs are merged in pairs until one is left.

struct Params {
#include tile_params.wgsl
}

#include tile.wgsl
#include merge_path.wgsl

#if COMPARATOR
// Holds this thread's count items, in order. What follows them is never exchanged.
fn sort_own(held: ptr<function, Held>, piece: Piece, count: u32) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if k < count {
            (*held)[k] = staged(piece.first + piece.lane * KEYS_PER_THREAD + k);
        }
    }
    for (i, j) in stable_network(KEYS_PER_THREAD) { // unroll
        if j < count {
            let a = (*held)[i];
            let b = (*held)[j];
            let swapped = item_less(b, a);
            (*held)[i] = earlier(a, b, swapped);
            (*held)[j] = later(a, b, swapped);
        }
    }
}

fn stage_run(held: ptr<function, Held>, piece: Piece, count: u32, lanes: u32) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if k < count {
            stage(piece.first + piece.lane * KEYS_PER_THREAD + k, (*held)[k]);
        }
    }
}

// Merges this thread's run with its sibling, which may be empty.
fn merge_sibling(held: ptr<function, Held>, piece: Piece, thread: u32, lanes: u32) {
    let lane = piece.lane & (2u * lanes - 1u);
    let begin = min((piece.lane - lane) * KEYS_PER_THREAD, piece.length);
    let total = min(2u * lanes * KEYS_PER_THREAD, piece.length - begin);
    merge_bounded(held, Runs(piece.first + begin, min(lanes * KEYS_PER_THREAD, total), total, lanes), thread, lane);
}
#else
// Holds this thread's count items, in order, and then padding.
fn sort_own(held: ptr<function, Held>, piece: Piece, count: u32) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        (*held)[k] = Item(ALL_ONES);
        if k < count {
            (*held)[k] = staged(piece.first + piece.lane * KEYS_PER_THREAD + k);
        }
    }
    for (i, j) in sorting_network(KEYS_PER_THREAD) { // unroll
        let a = (*held)[i];
        let b = (*held)[j];
        let swapped = item_less(b, a);
        (*held)[i] = earlier(a, b, swapped);
        (*held)[j] = later(a, b, swapped);
    }
}

// Stages the held items in a run of that many lanes. Every second run falls.
fn stage_run(held: ptr<function, Held>, piece: Piece, count: u32, lanes: u32) {
    let own = piece.lane * KEYS_PER_THREAD;
    let begin = (piece.lane & ~(lanes - 1u)) * KEYS_PER_THREAD;
    let end = min(begin + lanes * KEYS_PER_THREAD, piece.length);
    let falls = (piece.lane & lanes) != 0u;
    let first = piece.first + select(own, end - 1u - (own - begin), falls);
    let step = select(1u, ALL_ONES, falls);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        if k < count {
            stage(first + k * step, (*held)[k]);
        }
    }
}

// Merges this thread's run with its sibling, if it has one.
fn merge_sibling(held: ptr<function, Held>, piece: Piece, count: u32, lanes: u32) {
    let length = lanes * KEYS_PER_THREAD;
    let begin = (piece.lane & ~(2u * lanes - 1u)) * KEYS_PER_THREAD;
    if (count > 0u) & (begin + length < piece.length) {
        let total = min(2u * length, piece.length - begin);
        merge_runs(held, piece.first + begin, length, total, piece.lane * KEYS_PER_THREAD - begin, length);
    }
}
#endif

fn run(group: u32, thread: u32) {
    let tile = find_tile(group);
    if tile.count == 0u {
        return;
    }
    let piece = load_pieces(tile, thread);
    let count = min(KEYS_PER_THREAD, piece.length - min(piece.lane * KEYS_PER_THREAD, piece.length));

    var held: Held;
    sort_own(&held, piece, count);
    stage_run(&held, piece, count, 1u);
    workgroupBarrier();

    for (var lanes = 1u; lanes * KEYS_PER_THREAD < tile.longest; lanes *= 2u) {
#if COMPARATOR
        merge_sibling(&held, piece, thread, lanes);
#else
        merge_sibling(&held, piece, count, lanes);
#endif
        workgroupBarrier();
        stage_run(&held, piece, count, 2u * lanes);
        workgroupBarrier();
    }
    store_tile(window_of(tile), thread);
}
