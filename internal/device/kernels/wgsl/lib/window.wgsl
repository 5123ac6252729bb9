// A Window is where a tile's elements come from and go to. Threads take its slots in
// turn. Each slot takes an input (slot_input), whose numbers are in the order that
// breaks ties, and has a position in workgroup memory and an address for its output.

#include slices.wgsl

#if TWO_RUNS
// The inputs are those from the left run, and then those from the right.
struct Window {
    count: u32,
    left_count: u32,
    left: u32, // the address of input 0, were it in that run
    right: u32,
    output: u32,
}

// The right run is staged falling.
fn slot_input(window: Window, slot: u32) -> u32 {
    return select(window.count - 1u + window.left_count - slot, slot, slot < window.left_count);
}

fn input_address(window: Window, input: u32) -> u32 {
    return select(window.right, window.left, input < window.left_count) + input * slice_stride();
}

fn slot_position(window: Window, slot: u32) -> u32 { return slot; }
fn output_address(window: Window, slot: u32) -> u32 { return window.output + slot * slice_stride(); }
#else
// Pieces of slices, which are sorted where they lie.
struct Window {
    count: u32,
    start: u32,
    // Only strided pieces need these.
    first_slice: u32,
    slices: u32,
    length: u32,
}

#if STRIDED
// Neighbours in storage belong to neighbouring slices, so inputs take the pieces in turn.
fn input_address(window: Window, input: u32) -> u32 {
    let first_column = window.first_slice % params.stride;
    let across = slice_start(first_column + input % window.slices, params.length, params.stride) - first_column;
    return window.start + across + input / window.slices * params.stride;
}

fn slot_position(window: Window, slot: u32) -> u32 {
    return select(slot, slot % window.slices * window.length + slot / window.slices, slot < window.count);
}
#else
fn input_address(window: Window, input: u32) -> u32 { return window.start + input; }
fn slot_position(window: Window, slot: u32) -> u32 { return slot; }
#endif

fn slot_input(window: Window, slot: u32) -> u32 { return slot; }
fn output_address(window: Window, slot: u32) -> u32 { return input_address(window, slot); }
#endif
