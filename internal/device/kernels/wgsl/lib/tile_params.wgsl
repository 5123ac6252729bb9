#include sort_params.wgsl
    slices_per_tile: u32,
    in_place: Flag,
    merge_size: u32, // of the one bitonic merge to finish; 0 for all those that fit in a tile
