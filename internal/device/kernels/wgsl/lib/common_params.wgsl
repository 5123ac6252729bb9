    // The generator opens every kernel's Params with these fields.
    first_group: u32, // added to workgroup_id where a dispatch was split at the device's limit
    probe: Flag,      // to do nothing but prove that the pipeline runs; see entry.wgsl
    mask_low: u32,    // the bits of an integer key that are compared
    mask_high: u32,
    flip_low: u32,    // the bits to invert, for sign and direction
    flip_high: u32,
    nan_bits: u32,    // the ordered bits of a NaN: none or all
