// The two runs that a workgroup of a merge pass draws on, and its tile of their output.

struct Params {
#include sort_params.wgsl
    last_run: u32,
    passes_after: u32,
}

#include stretch.wgsl

// The right run follows the left, and may be short or missing.
struct Pair {
    start: u32,  // address
    left: u32,   // the length of the left run
    total: u32,  // of both
    before: u32, // outputs before the tile
    count: u32,  // outputs in it
}

var<private> pair: Pair;

fn find_pair(stretch: Stretch) -> Pair {
    let run = stretch.last_run >> params.passes_after;
    let before = stretch.offset % (2u * run);
    let begin = stretch.offset - before;
    let total = min(2u * run, stretch.length - begin);
    return Pair(stretch.start + begin * slice_stride(), min(run, total), total, before, min(TILE, total - before));
}

fn pair_address(offset: u32) -> u32 {
    return pair.start + offset * slice_stride();
}
