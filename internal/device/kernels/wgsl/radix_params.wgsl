#include common_params.wgsl
    low_bit: u32,   // where the lowest digit starts
    digits: u32,
    splitters: u32,
