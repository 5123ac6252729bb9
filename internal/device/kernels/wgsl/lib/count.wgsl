var<storage, read> count_buffer: array<u32>;

// How many keys there are to sort.
fn wanted_count() -> u32 {
    var count = params.capacity;
    if params.count_on_device != 0u {
        count = min(count, count_buffer[0]);
    }
    return count;
}
