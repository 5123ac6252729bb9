// Copies a range of half words, which may start and end inside a word on either side.
// Each thread owns a word of the target, and keeps any half of it that is outside the range.

struct Params {
    count: u32, // this and the offsets are in half words
    source_offset: u32,
    target_offset: u32,
}

var<storage, read> words_in: array<u32>;
var<storage, read_write> words_out: array<u32>;

fn half_for(target_half: u32) -> u32 {
    let i = target_half - params.target_offset; // wraps before the range
    var word = 0u;
    if i < params.count {
        let source = params.source_offset + i;
        word = words_in[source / 2u] >> (source % 2u * 16u);
    } else {
        word = words_out[target_half / 2u] >> (target_half % 2u * 16u);
    }
    return word & 0xffffu;
}

fn run(group: u32, thread: u32) {
    let word = params.target_offset / 2u + group * WORKGROUP_SIZE + thread;
    if 2u * word < params.target_offset + params.count {
        words_out[word] = half_for(2u * word) | (half_for(2u * word + 1u) << 16u);
    }
}
