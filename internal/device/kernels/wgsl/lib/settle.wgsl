// A merge is cut into parts, and each searches for its split: how many items of the left run
// come before it. If the comparator is no strict weak order, the splits can cross, and parts
// would then repeat some items and lose others. So each part descends a binary tree of the
// splits, and clamps each to what those above it allow. All parts reach the same verdict on a
// split, and it changes none that a true order gave.

// The ends of some neighbouring parts. x counts the outputs before an end, and y is its split.
struct Span {
    first: vec2<u32>,
    last: vec2<u32>,
}

// The part whose split halves the 2 * half parts around that one.
fn middle_part(part: u32, half: u32) -> u32 {
    return (part & ~(2u * half - 1u)) + half;
}

// Cuts a span after that many outputs, as near to the split as it can, and returns one side.
fn cut(span: Span, outputs: u32, split: u32, later_side: bool) -> Span {
    let before = min(outputs, span.last.x);
    let least = max(span.first.y, span.last.y - min(span.last.y, span.last.x - before));
    let most = min(span.last.y, span.first.y + (before - span.first.x));
    let end = vec2<u32>(before, min(max(split, least), most));
    return Span(select(span.first, end, later_side), select(end, span.last, later_side));
}
