// Copies one word, or a limit if that is smaller.

struct Params {
#include common_params.wgsl
    source_offset: u32,
    target_offset: u32,
    limit: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> words_in: array<u32>;
@group(0) @binding(2) var<storage, read_write> words_out: array<u32>;

@compute @workgroup_size(1)
fn main() {
    words_out[params.target_offset] = min(words_in[params.source_offset], params.limit);
}
