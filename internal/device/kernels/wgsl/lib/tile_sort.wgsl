// Sorts a tile of items in workgroup memory, with work that follows their disorder.
// An Item is an unsigned integer of one or two words, and all ones is padding.
//
// Each thread sorts a block of neighbouring items in registers, and then runs are
// merged in pairs by merge path. A thread whose block a merge would not change sits
// it out. So items that are all within m places of their own cost log m merges.

alias Items = array<Item, KEYS_PER_THREAD>;

// A plane for each word of an item. They are atomic so that counters can borrow them.
var<workgroup> low_plane: array<atomic<u32>, TILE_KEYS>;

#if WIDE_ITEMS
var<workgroup> high_plane: array<atomic<u32>, TILE_KEYS>;

fn item_less(a: Item, b: Item) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn least_item(a: Item, b: Item) -> Item {
    return select(a, b, item_less(b, a));
}

fn greatest_item(a: Item, b: Item) -> Item {
    return select(b, a, item_less(b, a));
}

fn staged(place: u32) -> Item {
    return Item(atomicLoad(&low_plane[place]), atomicLoad(&high_plane[place]));
}

fn stage(place: u32, item: Item) {
    atomicStore(&low_plane[place], item.x);
    atomicStore(&high_plane[place], item.y);
}
#else
fn item_less(a: Item, b: Item) -> bool {
    return a < b;
}

fn least_item(a: Item, b: Item) -> Item {
    return min(a, b);
}

fn greatest_item(a: Item, b: Item) -> Item {
    return max(a, b);
}

fn staged(place: u32) -> Item {
    return atomicLoad(&low_plane[place]);
}

fn stage(place: u32, item: Item) {
    atomicStore(&low_plane[place], item);
}
#endif

// Blocks have an odd length, so neighbouring threads use different banks.
fn hold_block(first: u32, held: ptr<function, Items>) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        (*held)[k] = staged(first + k);
    }
}

fn stage_block(first: u32, held: ptr<function, Items>) {
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        stage(first + k, (*held)[k]);
    }
}

fn sort_held(held: ptr<function, Items>) {
    for (i, j) in sorting_network(KEYS_PER_THREAD) { // unroll
        let least = least_item((*held)[i], (*held)[j]);
        (*held)[j] = greatest_item((*held)[i], (*held)[j]);
        (*held)[i] = least;
    }
}

fn staged_before(place: u32, end: u32) -> Item {
    return select(Item(0xffffffffu), staged(min(place, TILE_KEYS - 1u)), place < end);
}

// Holds the block from own on of the merge of the runs [left, right) and [right, end).
fn hold_merged(own: u32, left: u32, right: u32, end: u32, held: ptr<function, Items>) {
    // Wherever the left run has got to, the right one is at this less that.
    let diagonal = own + right;
    var in_left = max(left, diagonal - min(diagonal, end));
    var beyond = min(own, right);
    while in_left < beyond {
        let middle = (in_left + beyond) / 2u;
        let reached = item_less(staged(diagonal - 1u - middle), staged(middle));
        beyond = select(beyond, middle, reached);
        in_left = select(middle + 1u, in_left, reached);
    }

    var a = staged_before(in_left, right);
    var b = staged_before(diagonal - in_left, end);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        let from_right = item_less(b, a);
        (*held)[k] = select(a, b, from_right);
        in_left += u32(!from_right);
        let next = staged_before(select(in_left, diagonal + k + 1u - in_left, from_right), select(right, end, from_right));
        a = select(next, a, from_right);
        b = select(b, next, from_right);
    }
}

// Sorts count items whose blocks are sorted, staged and held. A barrier must come
// before it, and it leaves the same true.
fn merge_blocks(thread: u32, count: u32, held: ptr<function, Items>) {
    let own = thread * KEYS_PER_THREAD;
    for (var blocks = 1u; blocks * KEYS_PER_THREAD < count; blocks *= 2u) {
        let left = (thread & ~(2u * blocks - 1u)) * KEYS_PER_THREAD;
        let right = left + blocks * KEYS_PER_THREAD;
        var changes = false;
        if max(own, right) < count {
            if own < right {
                changes = item_less(staged(right), (*held)[KEYS_PER_THREAD - 1u]);
            } else {
                changes = item_less((*held)[0], staged(right - 1u));
            }
        }
        if changes {
            hold_merged(own, left, right, min(right + blocks * KEYS_PER_THREAD, count), held);
        }
        workgroupBarrier();
        if changes {
            stage_block(own, held);
        }
        workgroupBarrier();
    }
}
