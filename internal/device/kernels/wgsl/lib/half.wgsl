// Keys of 16 bits. A kernel widens one to the high half of a word, where it orders as a 32-bit
// key of its kind does. A NaN also gets a float32's exponent, and keeps its own bits below.

#include packed.wgsl

fn widened(half: u32) -> u32 {
    return select(half << 16u, (half * 0x10001u) | 0x7f800000u, (half & 0x7fffu) > HALF_INFINITY);
}

fn narrowed(key: u32) -> u32 {
    return select(key & HALF, key >> 16u, (key & HALF) == 0u);
}
