    capacity: u32,
    count_on_device: Flag,
