// Turns the histogram into bucket starts, and decides which of the passes that the
// host has queued will run: none for a digit that is the same in all keys, and none
// at all for sorted input. Workgroup 0 decides; each of the others scans one digit.

struct Params {
#include count_params.wgsl
#include indirect_params.wgsl
    digits: u32,
    first_slot: u32,  // 0 if the input is in the home buffers, and 1 if in the spare ones
    tile_keys: u32,
    workgroups: u32,  // the most that a pass has, unless it only copies
    whole_keys: Flag, // whether the keys are all that moves, and all their bits are compared
}

var<storage, read_write> counters: Counters;
var<storage, read_write> schedule: Schedule;

#include radix_state.wgsl
#include count.wgsl
#include indirect.wgsl
#include scan.wgsl

// A bit for each digit that needs no pass.
var<workgroup> constant_digits: atomic<u32>;

fn scan_digit(digit: u32, thread: u32) {
    for (var value = thread; value < RADIX; value += WORKGROUP_SIZE) {
        scan_put(value, atomicLoad(&counters.histogram[digit * RADIX + value]));
    }
    workgroupBarrier();
    scan_rows(thread);
    workgroupBarrier();
    for (var value = thread; value < RADIX; value += WORKGROUP_SIZE) {
        schedule.bucket_starts[digit * RADIX + value] = scan_prefix(value);
    }
}

// Returns a bit for each digit that is not the same in all keys.
fn varying_digits(thread: u32, count: u32) -> u32 {
    if thread == 0u {
        atomicStore(&constant_digits, 0u);
    }
    workgroupBarrier();
    var found = 0u;
    for (var value = thread; value < RADIX; value += WORKGROUP_SIZE) {
        for (var digit = 0u; digit < MOST_DIGITS; digit++) { // unroll
            found |= u32(atomicLoad(&counters.histogram[digit * RADIX + value]) == count) << digit;
        }
    }
    atomicOr(&constant_digits, found);
    workgroupBarrier();
    return ~atomicLoad(&constant_digits) & ((1u << params.digits) - 1u);
}

// The digits take the slots in turn, lowest first. A copy follows if they end in the
// spare buffers.
fn fill_slot(slot: u32, digits: u32, count: u32) {
    let ordinal = slot - params.first_slot;
    var left = digits;
    for (var earlier = params.first_slot; earlier < slot; earlier++) {
        left &= left - 1u;
    }
    schedule.slots[slot] = Slot(firstTrailingBit(left), ordinal); // COPY_ONLY when none is left
    let used = ordinal < countOneBits(digits) + (slot & 1u);
    let tiles = select(0u, (count + params.tile_keys - 1u) / params.tile_keys, used);
    set_dispatch(slot, select(min(tiles, params.workgroups), tiles, left == 0u));
}

fn run(group: u32, thread: u32) {
    if group > 0u {
        scan_digit(group - 1u, thread);
        return;
    }
    let count = wanted_count();
    let flags = atomicLoad(&counters.flags);
    let digits = select(0u, varying_digits(thread, count), (flags & FOUND_DESCENT) != 0u);
    if thread < SLOTS {
        fill_slot(thread, digits, count);
    }
    if thread == 0u {
        schedule.count = count;
        schedule.interchangeable = u32(params.whole_keys != 0u && (flags & FOUND_LOOKALIKES) == 0u);
    }
}
