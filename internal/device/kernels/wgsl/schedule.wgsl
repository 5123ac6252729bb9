// Turns the histogram into bucket starts, and decides which of the passes that
// the host has queued will run, so that nothing is read back. Workgroup 0
// decides; each of the others scans one digit.

struct Params {
#include radix_params.wgsl
    capacity: u32,
    count_on_device: Flag,
    stage: u32,
    tile_keys: u32,
    finish_keys: u32,    // the most that a finishing tile holds
    workgroups: u32,     // the most that a pass or the finish has
    dispatch_limit: u32,
    dispatch_parts: u32, // into how many dispatches the host split each indirect step
    whole_keys: Flag,     // whether the keys are all that moves, and all their bits are compared
    rank_digits: u32,    // as digits, but of the rank even where these are by value
    even_passes: Flag,    // whether LEADING must leave the data at home
}

// Values of Params.stage. Hybrid runs LEADING and then REMAINING; OneSweep runs
// one of the others, named for the buffers that hold its input.
export const ALL_FROM_HOME: u32 = 0u;
export const ALL_FROM_SPARE: u32 = 1u;
export const LEADING: u32 = 2u;
export const REMAINING: u32 = 3u;

#include radix_state.wgsl
#include radix_count.wgsl
#include digit.wgsl
#include scan.wgsl

var<storage, read_write> indirect_args: array<u32>;
var<storage, read_write> tallies: Tallies;
var<storage, read_write> schedule: Schedule;

// The size of the largest bucket of each digit.
var<workgroup> peaks: array<atomic<u32>, 16>;

var<private> count: u32;
var<private> skipped_nans: u32; // that LEADING puts in their places, with no finish

#include schedule_passes.wgsl

fn scan_digit(digit: u32, thread: u32) {
    for (var value = thread; value < RADIX; value += WORKGROUP_SIZE) {
        scan_put(value, atomicLoad(&tallies.histogram[(FIRST_DIGIT + digit) * RADIX + value]));
    }
    workgroupBarrier();
    scan_rows(thread);
    workgroupBarrier();
    for (var value = thread; value < RADIX; value += WORKGROUP_SIZE) {
        schedule.bucket_starts[digit * RADIX + value] = scan_prefix(value);
    }
}

fn find_peaks(thread: u32) {
    if thread < 16u {
        atomicStore(&peaks[thread], 0u);
    }
    workgroupBarrier();
    // Each thread keeps to one digit, so it needs one atomic.
    let digit = min(thread & 15u, 10u);
    var peak = 0u;
    for (var i = 0u; i < PEAK_READS; i++) { // unroll
        let value = min((thread >> 4u) + i * (WORKGROUP_SIZE / 16u), RADIX - 1u);
        let nans = select(0u, skipped_nans, (digit - FIRST_DIGIT < params.digits) & (value == (params.nan_bits & 255u)));
        peak = max(peak, atomicLoad(&tallies.histogram[digit * RADIX + value]) - nans);
    }
    atomicMax(&peaks[digit], peak);
    workgroupBarrier();
}

fn run(group: u32, thread: u32) {
    let task = group;
    if task > 0u {
        scan_digit(task - 1u, thread);
        return;
    }
    count = wanted_count();
    let findings = atomicLoad(&tallies.findings);
#if BY_VALUE
    skipped_nans = atomicLoad(&tallies.nans);
#endif
    find_peaks(thread);
    if thread == 0u {
        load_scale();
        decide(findings);
    }
}
