// Merging in workgroup memory, by merge path: each thread finds where its part
// of the output begins in the two runs, and merges from there into registers.
//
// The left run is staged rising and the right one, after it, falling. The
// smallest item left is then always at one end or the other of a range that
// shrinks, and no step needs to ask whether a run has ended.

#include staging.wgsl

alias Held = array<Item, KEYS_PER_THREAD>;

// A search that has ended, and a thread at the end of the output, read on and
// drop what they get.
fn staged_near(position: u32) -> Item {
    return staged(min(position, TILE - 1u));
}

#if COMPARATOR
#include bounded_merge.wgsl
#else
// Holds the items that follow the first skip of total, where the left run has
// left items from position first. One of the runs has at most shorter items,
// which is at most half a tile.
fn merge_runs(held: ptr<function, Held>, first: u32, left: u32, total: u32, skip: u32, shorter: u32) {
    let remaining = total - skip;
    var low = first + left - min(left, remaining);
    let high = first + min(left, skip);
    // Every thread takes the same steps, so they can be unrolled. A loop would pay
    // for the counter by which the native runtime bounds it.
    var answers = shorter + 1u;
    for (var step = 0u; step < SEARCH_STEPS; step++) { // unroll
        if answers > 1u {
            let probe = min(low + answers / 2u, high);
            low = select(probe, low, item_less(staged_near(probe - 1u + remaining), staged_near(probe - 1u)));
            answers -= answers / 2u;
        }
    }

    var a = staged_near(low);
    var b = staged_near(low + remaining - 1u);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let from_right = item_less(b, a);
        (*held)[k] = earlier(a, b, from_right);
        low = select(low + 1u, low, from_right);
        let next = staged_near(select(low, low + remaining - (k + 2u), from_right));
        a = select(next, a, from_right);
        b = select(b, next, from_right);
    }
}
#endif
