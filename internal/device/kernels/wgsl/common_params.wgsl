    // Every kernel's Params begin with these fields; params.go fills them.
    first_group: u32, // added to workgroup_id where a dispatch was split at the device's limit
    mask_low: u32,    // the bits of an integer key that are compared
    mask_high: u32,
    flip_low: u32,    // the bits to invert, for sign and direction
    flip_high: u32,
    nan_rank: u32,    // no bits or all
