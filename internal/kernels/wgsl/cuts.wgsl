// After passes on the leading digits, keys that agree in those digits form runs.
// This moves each multiple of the finishing stride on to the start of a run, so
// that no run is shared between two workgroups of finish.wgsl.

struct Params {
#include radix_params.wgsl
    finish_keys: u32,
}

#include radix_state.wgsl
#include digit.wgsl

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> home_keys: array<Key>;
@group(0) @binding(2) var<storage, read> spare_keys: array<Key>;
@group(0) @binding(5) var<storage, read_write> tallies: Tallies;
@group(0) @binding(6) var<storage, read> schedule: Schedule;
@group(0) @binding(8) var<storage, read_write> tile_ends: array<u32>;

fn run_at(i: u32) -> Key {
    var key: Key;
    if schedule.in_spare != 0u {
        key = spare_keys[i];
    } else {
        key = home_keys[i];
    }
    return key_rank(key) | key_of(vec2<u32>(schedule.open_low, schedule.open_high));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = (params.first_group + group.x) * WORKGROUP_SIZE + thread;
    if tile * schedule.finish_stride >= schedule.count {
        return;
    }
    var low = min((tile + 1u) * schedule.finish_stride, schedule.count);
    let too_far = low + params.finish_keys;
    var high = min(too_far, schedule.count);
    let run = run_at(low - 1u);
    while low < high {
        let middle = (low + high) >> 1u;
        if rank_equal(run_at(middle), run) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    tile_ends[tile] = low;
    if low == too_far {
        atomicOr(&tallies.findings, FOUND_UNFINISHED);
    }
}
