// For a comparator both runs rise, and each thread takes exactly the items between its split
// and the next thread's. So whatever the comparator answers, every item is taken once.

#include settle.wgsl

var<workgroup> thread_splits: array<u32, WORKGROUP_SIZE>;

// Two staged runs that follow one another.
struct Runs {
    first: u32, // position
    left: u32,  // the length of the left one
    total: u32,
    lanes: u32, // half the threads that merge them; one run has at most their keys
}

fn search_split(runs: Runs, skip: u32) -> u32 {
    var low = skip - min(skip, runs.total - runs.left);
    let high = min(runs.left, skip);
    // Unrolled, this would be most of the copies of the comparator that a compiler has to make.
    for (var answers = runs.lanes * KEYS_PER_THREAD + 1u; answers > 1u; answers -= answers / 2u) {
        let probe = min(low + answers / 2u, high);
        let right = staged_near(runs.first + runs.left + skip - probe);
        low = select(probe, low, item_less(right, staged_near(runs.first + probe - 1u)));
    }
    return low;
}

// Holds that lane's part of the merge. It has a barrier.
fn merge_bounded(held: ptr<function, Held>, runs: Runs, thread: u32, lane: u32) {
    thread_splits[thread] = search_split(runs, min(lane * KEYS_PER_THREAD, runs.total));
    workgroupBarrier();
    var span = Span(vec2<u32>(0u), vec2<u32>(runs.total, runs.left));
    for (var step = 0u; step < SETTLE_STEPS; step++) { // unroll
        let half = runs.lanes >> step;
        if half > 0u {
            let middle = middle_part(lane, half);
            span = cut(span, middle * KEYS_PER_THREAD, thread_splits[min(thread - lane + middle, WORKGROUP_SIZE - 1u)], lane >= middle);
        }
    }

    // The next position in each run, and where this thread's items end.
    let starts = vec2<u32>(runs.first, runs.first + runs.left);
    var at = starts + vec2<u32>(span.first.y, span.first.x - span.first.y);
    let end = starts + vec2<u32>(span.last.y, span.last.x - span.last.y);
    var a = staged_near(at.x);
    var b = staged_near(at.y);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let from_right = (at.x >= end.x) | ((at.y < end.y) & item_less(b, a));
        (*held)[k] = earlier(a, b, from_right);
        at += vec2<u32>(u32(!from_right), u32(from_right));
        let next = staged_near(select(at.x, at.y, from_right));
        a = earlier(next, a, from_right);
        b = earlier(b, next, from_right);
    }
}
