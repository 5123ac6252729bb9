// What the kernels of OneSweep tell one another.

#include radix.wgsl

const MOST_DIGITS: u32 = 8u; // in the widest key

// A pass for each digit, starting on either side.
export const SLOTS: u32 = MOST_DIGITS + 1u;

// Cleared before each sort, but for the second status table.
export struct Counters {
    flags: atomic<u32>,
    tickets: array<atomic<u32>, 31>, // the next tile of each slot's pass; padded, to align what follows
    histogram: array<atomic<u32>, (MOST_DIGITS * RADIX)>,
    status: array<atomic<u32>>, // two tables of a word for each tile and digit
}

// Bits of Counters.flags.
const FOUND_DESCENT: u32 = 1u;    // the input is not sorted already
const FOUND_LOOKALIKES: u32 = 2u; // a NaN or -0, which tie with keys of other bits

// A pass that the host has queued and schedule.wgsl may put to work. Even slots
// move the data from the home buffers to the spare ones, and odd slots back.
struct Slot {
    digit: u32,   // or COPY_ONLY
    ordinal: u32, // how many passes ran before this one
}

const COPY_ONLY: u32 = 0xffffffffu;

export struct Schedule {
    count: u32,
    interchangeable: u32, // whether keys that tie cannot be told apart
    slots: array<Slot, SLOTS>,
    export bucket_starts: array<u32, (MOST_DIGITS * RADIX)>,
}
