// After passes on the leading digits, keys that agree in those digits form runs.
// This moves each multiple of the finishing stride on to the start of a run, so
// that no run is shared between two workgroups of finish.wgsl. NaNs are in no tile.

struct Params {
#include radix_params.wgsl
    finish_keys: u32,
}

#include radix_state.wgsl
#include digit.wgsl

var<storage, read> home_keys: array<Key>;
var<storage, read> spare_keys: array<Key>;
var<storage, read_write> tallies: Tallies;
var<storage, read> schedule: Schedule;
var<storage, read_write> cuts: array<Cut>;

fn open_bits() -> Key {
    return key_of(vec2<u32>(schedule.open_low, schedule.open_high));
}

// The highest number that a key can have in the same run as key i.
fn run_at(i: u32) -> Key {
    if schedule.in_spare != 0u {
        return radix_number(spare_keys[i]) | open_bits();
    }
    return radix_number(home_keys[i]) | open_bits();
}

fn run(group: u32, thread: u32) {
    let cut = group * WORKGROUP_SIZE + thread;
    if cut * schedule.finish_stride >= schedule.count + schedule.finish_stride {
        return;
    }
    load_scale();
    let start = schedule.open_start;
    let end = schedule.open_end;
    var low = min(max(cut * schedule.finish_stride, start), end);
    let too_far = low + params.finish_keys;
    var high = select(min(too_far, end), 0u, low == start);
    let run = run_at(max(low, start + 1u) - 1u);
    while low < high {
        let middle = (low + high) >> 1u;
        if bits_equal(run_at(middle), run) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    let before = words_of(run);
    let after = words_of(run_at(min(low, end - 1u)) & ~open_bits());
    cuts[cut] = Cut(low, before.x, before.y, after.x, after.y);
    if low == too_far {
        atomicOr(&tallies.findings, FOUND_UNFINISHED);
    }
}
