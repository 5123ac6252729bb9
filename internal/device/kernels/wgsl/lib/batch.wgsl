// For kernels whose threads work alone, on a batch of elements each.

export const BATCH: u32 = 8u;

// Neighbouring threads take neighbouring elements.
fn in_batch(group: u32, thread: u32, k: u32) -> u32 {
    return (group * BATCH + k) * WORKGROUP_SIZE + thread;
}
