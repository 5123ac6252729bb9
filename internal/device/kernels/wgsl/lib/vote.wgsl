// Lets a workgroup agree on something that only some of its threads have seen.

#include broadcast.wgsl

var<workgroup> highest_vote: atomic<u32>;

// A barrier must come between this and the first vote.
fn begin_voting(thread: u32) {
    if thread == 0u {
        atomicStore(&highest_vote, 0u);
    }
}

// Returns the greatest word of any thread, as a uniform value. It is also a barrier.
fn vote(thread: u32, word: u32) -> u32 {
    if word != 0u {
        atomicMax(&highest_vote, word);
    }
    workgroupBarrier();
    var highest = 0u;
    if thread == 0u {
        highest = atomicExchange(&highest_vote, 0u);
    }
    return broadcast(thread, highest);
}
