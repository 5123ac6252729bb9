// What the radix kernels tell one another.

export const RADIX: u32 = 256u;
export const SLOTS: u32 = 10u; // a pass for each digit, starting and ending on either side

// Indirect arguments: those of each slot, and then these.
export const CUTS_DISPATCH: u32 = SLOTS;
export const FINISH_DISPATCH: u32 = SLOTS + 1u;
export const INDIRECT_DISPATCHES: u32 = SLOTS + 2u;

// Cleared before each sort, but for the second status table.
export struct Tallies {
    tickets: array<atomic<u32>, 25>, // the next tile of each pass
    findings: atomic<u32>,
    crowding: atomic<u32>,           // comparisons spent on crowded bins, in units of 256
    greatest: atomic<u32>,           // the greatest place_by_sign among finite floats
    least_inverted: atomic<u32>,     // and the complement of the least
    nans: atomic<u32>,
    sampled: atomic<u32>,            // a few floats that are neither unbounded nor next to zero
    exponents: atomic<u32>,          // and the sum of theirs
    histogram: array<atomic<u32>, 2816>, // 8 digits of the rank, and 3 of by_value.wgsl
    status: array<atomic<u32>>,      // two tables of a word for each tile and digit
}

// Bits of Tallies.findings.
const FOUND_DESCENT: u32 = 1u;    // the input is not sorted already
const FOUND_UNFINISHED: u32 = 2u; // a run was too long or too crowded for finish.wgsl
const FOUND_UNBOUNDED: u32 = 4u;  // an infinity or a NaN
const FOUND_NEGATIVE_ZERO: u32 = 8u;

// A pass that the host has queued and schedule.wgsl may put to work. Even slots
// move the data from the home buffers to the spare ones, and odd slots back.
struct Slot {
    digit: u32,        // or COPY_ONLY
    ordinal: u32,      // how many passes ran before this one
    settled_low: u32,  // the rank bits that earlier passes have put in order
    settled_high: u32,
}

const COPY_ONLY: u32 = 0xffffffffu;

export struct Schedule {
    count: u32,
    interchangeable: u32, // whether keys that tie cannot be told apart
    passes: u32,          // how many have been scheduled
    in_spare: u32,        // whether they leave the data in the spare buffers
    finish_stride: u32,   // keys from one finishing tile to the next; 0 if there are none
    open_low: u32,        // the rank bits that those passes leave unsorted
    open_high: u32,
    open_start: u32,      // the keys that they leave unsorted: all but the NaNs
    open_end: u32,
    slots: array<Slot, SLOTS>,
    export bucket_starts: array<u32, 2048>,
}

// Where one finishing tile ends and the next starts, with the greatest number that
// a key before it can have, and the least after.
export struct Cut {
    position: u32,
    before_low: u32,
    before_high: u32,
    after_low: u32,
    after_high: u32,
}
