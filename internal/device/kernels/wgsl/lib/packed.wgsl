// Storage holds 16-bit keys two to a word, the first in the low half.

const HALF: u32 = 0xffffu;

// The half at an address, given the word at address / 2.
fn half_in(word: u32, address: u32) -> u32 {
    return (word >> (address % 2u * 16u)) & HALF;
}
