// A bitonic network in which every comparator points the same way. To merge runs
// into blocks of some size, it first compares each place with its mirror image in
// the block, and then with places a quarter, an eighth, ... of the size away. A
// comparator that reaches past the end would do nothing, so no padding is needed.

// The two places of a step's i-th comparator. The second rises with i.
fn comparator(i: u32, size: u32, distance: u32) -> vec2<u32> {
    let upper = i + (i & ~(distance - 1u)) + distance;
    return vec2<u32>(upper ^ select(distance, size - 1u, 2u * distance == size), upper);
}
