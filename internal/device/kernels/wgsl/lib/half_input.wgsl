#include half.wgsl

fn widened_at(address: u32) -> u32 {
    return widened(half_in(keys_in[address / 2u], address));
}
