#include common_params.wgsl
    length: u32,  // of each slice of keys
    stride: u32,
    threads: u32, // one for each index written
    k: u32,
