// What a step of a comparison sort reads.

#include item.wgsl

#if REWRITES_KEYS
var<storage, read_write> keys_in: array<StoredKey>;
#else
var<storage, read> keys_in: array<StoredKey>;
#endif
#if READS_VALUES
#if REWRITES
var<storage, read_write> values_in: array<Value>;
#else
var<storage, read> values_in: array<Value>;
#endif
#endif

// The element at that address, in a form that is good for comparing.
fn ordered_item(address: u32) -> Item {
#if !TAGGED
    return ordered_bits(key_at(address));
#else
#if INDIRECT
    return tagged_item(values_in[address]);
#else
    return tagged_item(address);
#endif
#endif
}
