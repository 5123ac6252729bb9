// Copies a range of words, which need not be aligned.

struct Params {
    count: u32,
    source_offset: u32,
    target_offset: u32,
}

export const COPY_WORDS_PER_THREAD: u32 = 8u;

var<storage, read> words_in: array<u32>;
var<storage, read_write> words_out: array<u32>;

fn run(group: u32, thread: u32) {
    let first = group * WORKGROUP_SIZE * COPY_WORDS_PER_THREAD + thread;
    // A plan copies its whole capacity, and the caller's buffer may be shorter.
    let count = min(params.count, arrayLength(&words_in) - params.source_offset);
    // All loads come before any store, so that they are in flight together.
    var held: array<u32, COPY_WORDS_PER_THREAD>;
    for (var k = 0u; k < COPY_WORDS_PER_THREAD; k++) { // unroll
        held[k] = words_in[params.source_offset + min(first + k * WORKGROUP_SIZE, count - 1u)];
    }
    for (var k = 0u; k < COPY_WORDS_PER_THREAD; k++) { // unroll
        let i = first + k * WORKGROUP_SIZE;
        if i < count {
            words_out[params.target_offset + i] = held[k];
        }
    }
}
