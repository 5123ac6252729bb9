// The ordered bits of a key of more than two words. Word 0 is the least significant.

fn word_of(index: u32, word: u32) -> u32 {
#if BIG_ENDIAN
    let bytes = keys_in[(index + 1u) * params.key_words - 1u - word];
    let turned = (bytes << 16u) | (bytes >> 16u);
    let bits = ((turned & 0x00ff00ffu) << 8u) | ((turned >> 8u) & 0x00ff00ffu);
#else
    let bits = keys_in[index * params.key_words + word];
#endif
#if REVERSED
    return ~bits;
#else
    return bits;
#endif
}

// A limb is that word and the next, as a 64-bit key.
fn limb_of(index: u32, word: u32) -> vec2<u32> {
    return vec2<u32>(word_of(index, word), word_of(index, word + 1u));
}
