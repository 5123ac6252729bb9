// WGSL stores nothing smaller than a word, and the other half may be another workgroup's.

#include packed.wgsl

var<storage, read_write> keys_out: array<atomic<u32>>;

fn store_half(address: u32, half: u32) {
    let shift = address % 2u * 16u;
    atomicAnd(&keys_out[address / 2u], ~(HALF << shift));
    atomicOr(&keys_out[address / 2u], half << shift);
}

// If the key that shares the word is at hand, to its own thread too, one plain store serves both.
fn store_pair(address: u32, half: u32, partner: u32, together: bool) {
    if !together {
        store_half(address, half);
    } else if address % 2u == 0u {
        atomicStore(&keys_out[address / 2u], half | (partner << 16u));
    }
}
