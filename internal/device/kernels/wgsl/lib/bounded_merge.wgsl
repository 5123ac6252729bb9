// For a comparator both runs rise, and each thread takes exactly the items between its split
// and the next thread's. So whatever the comparator answers, every item is taken once.

#include settle.wgsl

var<workgroup> thread_splits: array<u32, WORKGROUP_SIZE>;
var<workgroup> splits_cross: atomic<u32>;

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

fn settled_span(runs: Runs, thread: u32, lane: u32) -> Span {
    var span = Span(vec2<u32>(0u), vec2<u32>(runs.total, runs.left));
    for (var half = runs.lanes; half > 0u; half /= 2u) {
        let middle = middle_part(lane, half);
        span = cut(span, middle * KEYS_PER_THREAD, thread_splits[min(thread - lane + middle, WORKGROUP_SIZE - 1u)], lane >= middle);
    }
    return span;
}

// Returns the ends of that lane's part. Under a true order no splits cross, and none are settled.
fn find_span(runs: Runs, thread: u32, lane: u32) -> Span {
    let skip = min(lane * KEYS_PER_THREAD, runs.total);
    let split = search_split(runs, skip);
    thread_splits[thread] = split;
    if thread == 0u {
        atomicStore(&splits_cross, 0u);
    }
    workgroupBarrier();
    let next_skip = min(skip + KEYS_PER_THREAD, runs.total);
    let next_split = select(thread_splits[min(thread + 1u, WORKGROUP_SIZE - 1u)], runs.left, next_skip == runs.total);
    if next_split - split > next_skip - skip {
        atomicOr(&splits_cross, 1u);
    }
    workgroupBarrier();
    if atomicLoad(&splits_cross) != 0u {
        return settled_span(runs, thread, lane);
    }
    return Span(vec2<u32>(skip, split), vec2<u32>(next_skip, next_split));
}

// Holds that lane's part of the merge. It has barriers.
fn merge_bounded(held: ptr<function, Held>, runs: Runs, thread: u32, lane: u32) {
    let span = find_span(runs, thread, lane);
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
