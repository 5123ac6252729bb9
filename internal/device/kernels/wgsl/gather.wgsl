// Copies elements in the order that indices give.

struct Params {
    count: u32,
}

var<storage, read> indices: array<u32>;
var<storage, read> elements_in: array<Element>;
var<storage, read_write> elements_out: array<Element>;

fn run(group: u32, thread: u32) {
    let i = group * WORKGROUP_SIZE + thread;
    if i < params.count {
        elements_out[i] = elements_in[indices[i]];
    }
}
