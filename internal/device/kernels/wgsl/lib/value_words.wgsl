// A 64-bit value passes through workgroup memory a word at a time, so that a tile
// holds as many of them as of 32-bit ones.

#if WIDE_VALUES
fn value_words(value: Value) -> vec2<u32> {
    return value;
}

fn value_of(low: u32, high: u32) -> Value {
    return Value(low, high);
}
#else
fn value_words(value: Value) -> vec2<u32> {
    return vec2<u32>(value, 0u);
}

fn value_of(low: u32, high: u32) -> Value {
    return low;
}
#endif
