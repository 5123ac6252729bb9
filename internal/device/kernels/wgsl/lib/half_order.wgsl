// Orders 16-bit keys two at a time. One at a time, they would cost more arithmetic than 32-bit
// keys, and gain nothing from their size. The kernel includes packed.wgsl.

const BOTH: u32 = 0x10001u;

// The high halves of what ordered_bits gives for both keys of a word, once widened.
fn ordered_halves(word: u32) -> u32 {
    let flip = (params.flip_low >> 16u) * BOTH;
#if FLOAT_KEYS
    let magnitudes = word & 0x7fff7fffu;
    let negative = ((word >> 15u) & BOTH) * 0x7fffu;
    let ascending = (magnitudes ^ negative) + (0x80008000u - negative);
    let nan = (((magnitudes + (0x7fffu - HALF_INFINITY) * BOTH) >> 15u) & BOTH) * HALF;
    return ((ascending ^ flip) & ~nan) | (params.nan_bits & nan);
#else
    return (word & ((params.mask_low >> 16u) * BOTH)) ^ flip;
#endif
}
