#include sort_params.wgsl
    last_run: u32, // the length of the runs that the last pass joins, unless a table gives it
    passes_after: u32,
