// What the kernels of a sort know about slices of equal length.

#include axis.wgsl

#if COUNTED
var<storage, read> count_in: array<u32>;
#elif TALLIED
var<storage, read> count_in: array<u32>; // see merge_schedule.wgsl; params.length is a slice's room
#endif

fn slice_length() -> u32 {
#if COUNTED
    return min(count_in[0], params.length);
#else
    return params.length;
#endif
}

fn slice_stride() -> u32 {
#if STRIDED
    return params.stride;
#else
    return 1u;
#endif
}
