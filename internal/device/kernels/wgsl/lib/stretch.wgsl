// Gives each workgroup of a pass TILE neighbouring places in one long slice.

#include slices.wgsl

export struct Stretch {
    start: u32,    // the address of the slice
    length: u32,   // of the slice
    offset: u32,   // of the workgroup's places in the slice
    last_run: u32, // the length of the runs that the slice's last merge joins
}

#if RAGGED
var<storage, read> stretches: array<Stretch>;

fn find_stretch(group: u32) -> Stretch {
    return stretches[group];
}
#else
// Neighbouring groups take neighbouring slices, which share cache lines if they are strided.
fn find_stretch(group: u32) -> Stretch {
    let start = slice_start(group % params.slices, params.length, slice_stride());
    return Stretch(start, slice_length(), group / params.slices * TILE, params.last_run);
}
#endif
