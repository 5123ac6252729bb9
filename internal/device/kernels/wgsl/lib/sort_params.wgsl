    length: u32,          // of each slice, unless a table gives it
    stride: u32,          // between neighbours in a slice
    slices: u32,
    key_words: u32,
    keep_keys: Flag,      // unless a permutation has no more use for them
    axis_positions: Flag, // to turn flat indices into positions along the axis
