// Copies one word, or a limit if that is smaller.

struct Params {
    source_offset: u32,
    target_offset: u32,
    limit: u32,
}

var<storage, read> words_in: array<u32>;
var<storage, read_write> words_out: array<u32>;

fn run(group: u32, thread: u32) {
    words_out[params.target_offset] = min(words_in[params.source_offset], params.limit);
}
