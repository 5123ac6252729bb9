    length: u32, // of each slice of keys
    stride: u32,
    slices: u32,
    k: u32,
    groups: u32, // in each slice
    group_size: u32,
    hand: u32,   // how many neighbouring keys are dealt at a time
