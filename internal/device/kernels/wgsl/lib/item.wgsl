// What the comparison sorts compare. An Item is an unsigned integer of one to
// three words, least significant first, that stands for a key. Two items tie
// only if their keys have the same bits, so any way of sorting items is stable.
//
// A tagged item is the key's rank above the key's address or index. Keys that
// travel alone need no tag, unless some of their bits are not compared.
//
// The including kernel declares keys_in, and params.key_words for long keys.

#include key.wgsl

const ALL_ONES: u32 = 0xffffffffu;

#if LONG_KEYS
// An item holds the two leading words of a long key.
fn key_at(address: u32) -> Key {
    let end = (address + 1u) * params.key_words;
    return Key(keys_in[end - 2u], keys_in[end - 1u]);
}

fn item_less(a: Item, b: Item) -> bool {
    if !bits_equal(a.yz, b.yz) {
        return bits_less(a.yz, b.yz);
    }
    // Padding, which is all ones, has no key behind it.
    if max(a.x, b.x) != ALL_ONES {
        for (var word = params.key_words - 2u; word > 0u; word--) {
            let of_a = keys_in[a.x * params.key_words + word - 1u];
            let of_b = keys_in[b.x * params.key_words + word - 1u];
            if of_a != of_b {
                return of_a < of_b;
            }
        }
    }
    return a.x < b.x;
}
#else
fn key_at(address: u32) -> Key {
    return keys_in[address];
}

fn item_less(a: Item, b: Item) -> bool {
#if !TAGGED
    return bits_less(a, b);
#else
#if WIDE_KEYS
    return (a.z < b.z) | ((a.z == b.z) & bits_less(a.xy, b.xy));
#else
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
#endif
#endif
}
#endif

#if ONE_WORD_ITEMS
fn earlier(a: Item, b: Item, swapped: bool) -> Item { return min(a, b); }
fn later(a: Item, b: Item, swapped: bool) -> Item { return max(a, b); }
#else
// swapped is item_less(b, a), which is too dear to work out twice.
fn earlier(a: Item, b: Item, swapped: bool) -> Item { return select(a, b, swapped); }
fn later(a: Item, b: Item, swapped: bool) -> Item { return select(b, a, swapped); }
#endif

#if TAGGED
fn tagged_item(address: u32) -> Item {
    return Item(address, ordered_bits(key_at(address)));
}

#if WIDE_KEYS
fn item_bits(item: Item) -> Key { return item.yz; }
#else
fn item_bits(item: Item) -> Key { return item.y; }
#endif
#else
fn item_bits(item: Item) -> Key { return item; }
#endif
