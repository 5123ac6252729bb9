// Writes first, first + step, ... to a range of words. With a step of zero it
// clears. It strides, so one dispatch covers any length.

struct Params {
    count: u32,
    offset: u32,
    first: u32,
    step: u32,
    threads: u32, // in the dispatch
}

var<storage, read_write> words: array<u32>;

fn run(group: u32, thread: u32) {
    for (var i = group * WORKGROUP_SIZE + thread; i < params.count; i += params.threads) {
        words[params.offset + i] = params.first + i * params.step;
    }
}
