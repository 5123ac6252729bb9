// Slices along an axis; a flat array is one slice with a stride of 1.

fn slice_start(slice: u32, length: u32, stride: u32) -> u32 {
    return slice % stride + slice / stride * stride * length;
}

fn axis_position(address: u32) -> u32 {
    return address / params.stride % params.length;
}
