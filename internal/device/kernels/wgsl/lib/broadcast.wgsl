// A barrier may only be under conditions that the compiler can prove uniform, which
// nothing read from an atomic, a private variable or writable memory is.

var<workgroup> broadcast_word: u32;

// Returns thread 0's word to all, as a uniform value. It is also a barrier.
fn broadcast(thread: u32, word: u32) -> u32 {
    if thread == 0u {
        broadcast_word = word;
    }
    return workgroupUniformLoad(&broadcast_word);
}
