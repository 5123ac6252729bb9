// Gives each workgroup of a pass TILE neighbouring places in one long slice.

#include slices.wgsl

export struct TileDescriptor {
    start: u32,    // the address of the slice
    length: u32,   // of the slice
    offset: u32,   // of the tile in the slice
    last_run: u32, // the length of the runs that the slice's last merge joins
}

#if RAGGED
var<storage, read> descriptors: array<TileDescriptor>;

fn describe_tile(group: u32, last_run: u32) -> TileDescriptor {
    return descriptors[group];
}
#else
// Neighbouring groups take neighbouring slices, which share cache lines if they are strided.
fn describe_tile(group: u32, last_run: u32) -> TileDescriptor {
    let start = slice_start(group % params.slices, params.length, slice_stride());
#if TALLIED
    return TileDescriptor(start, count_in[group % params.slices], group / params.slices * TILE, count_in[params.slices]);
#else
    return TileDescriptor(start, slice_length(), group / params.slices * TILE, last_run);
#endif
}
#endif
