var<storage, read> count_buffer: array<u32>;

// How many keys there are to sort.
fn wanted_count() -> u32 {
    if params.count_on_device != 0u {
        return min(count_buffer[0], params.capacity);
    }
    return params.capacity;
}
