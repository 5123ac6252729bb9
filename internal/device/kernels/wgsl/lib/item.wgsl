// What the comparison sorts compare. An Item is an unsigned integer of one to
// three words, least significant first, that stands for a key. Two items tie
// only if their keys have the same bits, so any way of sorting items is stable.
//
// A tagged item is the key's ordered bits above the key's address or index. Keys that
// travel alone need no tag, unless some of their bits are not compared.

#if !COMPARATOR
#include key.wgsl
#endif

#if REWRITES_KEYS
var<storage, read_write> keys_in: array<StoredKey>;
#else
var<storage, read> keys_in: array<StoredKey>;
#endif
#if REWRITES_VALUES
var<storage, read_write> values_in: array<Value>;
#elif READS_VALUES
var<storage, read> values_in: array<Value>;
#endif

const ALL_ONES: u32 = 0xffffffffu;

#if COMPARATOR
#include element.wgsl
#else
#if LONG_KEYS
#if BIG_ENDIAN
#include long_key.wgsl

#endif
// An item holds the two leading words of a long key.
fn key_at(address: u32) -> Key {
#if BIG_ENDIAN
    return limb_of(address, params.key_words - 2u);
#else
    let end = (address + 1u) * params.key_words;
    return Key(keys_in[end - 2u], keys_in[end - 1u]);
#endif
}

fn item_less(a: Item, b: Item) -> bool {
    if !bits_equal(a.yz, b.yz) {
        return bits_less(a.yz, b.yz);
    }
    // Padding, which is all ones, has no key behind it.
    if max(a.x, b.x) != ALL_ONES {
        for (var word = params.key_words - 2u; word > 0u; word--) {
#if BIG_ENDIAN
            let of_a = word_of(a.x, word - 1u);
            let of_b = word_of(b.x, word - 1u);
#else
            let of_a = keys_in[a.x * params.key_words + word - 1u];
            let of_b = keys_in[b.x * params.key_words + word - 1u];
#endif
            if of_a != of_b {
                return of_a < of_b;
            }
        }
    }
    return a.x < b.x;
}
#else
#if HALF_KEYS
#include half_input.wgsl

#endif
fn key_at(address: u32) -> Key {
#if HALF_KEYS
    return widened_at(address);
#else
    return keys_in[address];
#endif
}

fn item_less(a: Item, b: Item) -> bool {
#if !TAGGED
    return bits_less(a, b);
#elif WIDE_KEYS
    return (a.z < b.z) | ((a.z == b.z) & bits_less(a.xy, b.xy));
#else
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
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

// The item of the element at that address.
fn item_at(address: u32) -> Item {
#if !TAGGED
    return ordered_bits(key_at(address));
#elif INDIRECT
    let index = values_in[address];
    return Item(index, ordered_bits(key_at(index)));
#else
    return Item(address, ordered_bits(key_at(address)));
#endif
}

fn item_bits(item: Item) -> Key {
#if !TAGGED
    return item;
#elif WIDE_KEYS
    return item.yz;
#else
    return item.y;
#endif
}
#endif
