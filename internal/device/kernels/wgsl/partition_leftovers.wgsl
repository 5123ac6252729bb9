// Sorts any segment that Hybrid's last level left too long to finish, and sizes the
// finish's dispatch. Only several unlucky samples in a row leave one, so this is plain
// and slow: one workgroup merges the segment, and every key searches for its own place.

struct Params {
#include indirect_params.wgsl
    workgroups: u32,
    in_spare: Flag,
}

var<storage, read> totals: array<u32, TOTALS>;
var<storage, read> segments: array<Segment>;
var<storage, read_write> home_keys: array<Key>;
var<storage, read_write> spare_keys: array<Key>;
#if HAS_VALUES
var<storage, read_write> home_values: array<Value>;
var<storage, read_write> spare_values: array<Value>;
#endif

#include partition.wgsl
#include indirect.wgsl

fn bits_at(i: u32, in_spare: bool) -> Key {
    if in_spare {
        return ordered_bits(spare_keys[i]);
    }
    return ordered_bits(home_keys[i]);
}

fn move_across(source: u32, destination: u32, in_spare: bool) {
    if in_spare {
        home_keys[destination] = spare_keys[source];
#if HAS_VALUES
        home_values[destination] = spare_values[source];
#endif
    } else {
        spare_keys[destination] = home_keys[source];
#if HAS_VALUES
        spare_values[destination] = home_values[source];
#endif
    }
}

// Where key i of a segment goes when its run of that length is merged with the sibling.
fn merged_position(segment: Segment, i: u32, run_keys: u32, in_spare: bool) -> u32 {
    let bits = bits_at(segment.start + i, in_spare);
    let on_right = (i & run_keys) != 0u;
    let sibling = min((i ^ run_keys) & ~(run_keys - 1u), segment.count);
    var low = sibling;
    var high = min(sibling + run_keys, segment.count);
    while low < high {
        let middle = (low + high) / 2u;
        let other = bits_at(segment.start + middle, in_spare);
        let precedes = bits_less(other, bits) | (on_right & bits_equal(other, bits));
        low = select(low, middle + 1u, precedes);
        high = select(middle, high, precedes);
    }
    return (i & ~run_keys) + low - sibling;
}

fn merge_leftover(thread: u32, segment: Segment) {
    // One more merge, which changes nothing, may be needed to end at home.
    let needed = 32u - countLeadingZeros(segment.count - 1u);
    let merges = needed + (needed + params.in_spare) % 2u;
    for (var merge = 0u; merge < merges; merge++) {
        let run_keys = 1u << merge;
        let in_spare = (merge + params.in_spare) % 2u != 0u;
        for (var i = thread; i < segment.count; i += WORKGROUP_SIZE) {
            move_across(segment.start + i, segment.start + merged_position(segment, i, run_keys, in_spare), in_spare);
        }
        storageBarrier();
    }
}

fn run(group: u32, thread: u32) {
    if group == 0u && thread == 0u {
        set_dispatch(EACH_FINISH_TILE, totals[FINISH_TILES]);
    }
    for (var index = group; index < totals[SEGMENTS]; index += params.workgroups) {
        merge_leftover(thread, segments[index]);
    }
}
