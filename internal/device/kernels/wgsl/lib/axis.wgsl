// Slices along an axis; a flat array is one slice with a stride of 1.

fn slice_start(slice: u32, length: u32, stride: u32) -> u32 {
    return slice % stride + slice / stride * stride * length;
}

// An element's slice, and its position there.
struct Place {
    slice: u32,
    position: u32,
}

fn place_of(address: u32, length: u32, stride: u32) -> Place {
    let row = address / stride;
    return Place(row / length * stride + address % stride, row % length);
}
