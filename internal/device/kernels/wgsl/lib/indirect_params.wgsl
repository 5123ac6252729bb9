    dispatch_limit: u32,
    dispatch_parts: u32,
