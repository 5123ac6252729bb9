    low_bit: u32,   // where the lowest digit starts
    digits: u32,
    splitter_count: u32,
