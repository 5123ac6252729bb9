// Finishes a sort of long keys by their leading limbs. In a short run of equal limbs, each key
// counts those that go before it. A long run must be in order already, as repeated keys are.
// If one is not, all the keys are sorted again, limb by limb.

struct Params {
#include count_params.wgsl
    key_words: u32,
}

var<storage, read> keys_in: array<u32>;
var<storage, read> limbs: array<vec2<u32>>;
var<storage, read> indices_in: array<u32>;
var<storage, read_write> indices_out: array<u32>;
var<storage, read_write> unfinished: array<atomic<u32>>; // one word, cleared: how many keys to sort again

#include count.wgsl
#include batch.wgsl
#include long_key.wgsl

export const SHORT_RUN: u32 = 16u;

// For two indices of keys whose leading limbs tie.
fn precedes(a: u32, b: u32) -> bool {
    for (var word = params.key_words - 2u; word > 0u; word--) {
        let of_a = word_of(a, word - 1u);
        let of_b = word_of(b, word - 1u);
        if of_a != of_b {
            return of_a < of_b;
        }
    }
    return a < b;
}

// The start and the end of the run around a place, or of more than SHORT_RUN of it.
fn run_around(place: u32, count: u32) -> vec2<u32> {
    let limb = limbs[place];
    var end = place + 1u;
    while (end < count) & (end - place <= SHORT_RUN) & all(limbs[min(end, count - 1u)] == limb) {
        end++;
    }
    var start = place;
    while (start > 0u) & (end - start <= SHORT_RUN) & all(limbs[max(start, 1u) - 1u] == limb) {
        start--;
    }
    return vec2<u32>(start, end);
}

fn rank_in_run(ends: vec2<u32>, index: u32) -> u32 {
    var rank = 0u;
    for (var other = ends.x; other < ends.y; other++) {
        if indices_in[other] != index {
            rank += u32(precedes(indices_in[other], index));
        }
    }
    return rank;
}

fn run(group: u32, thread: u32) {
    if atomicLoad(&unfinished[0]) != 0u {
        return;
    }
    let count = wanted_count();
    for (var k = 0u; k < BATCH; k++) {
        var place = in_batch(group, thread, k);
        if place >= count {
            return;
        }
        let index = indices_in[place];
        let ends = run_around(place, count);
        if ends.y - ends.x > SHORT_RUN {
            if place + 1u < ends.y {
                if precedes(indices_in[place + 1u], index) {
                    atomicMax(&unfinished[0], count);
                    return;
                }
            }
        } else if ends.y - ends.x > 1u {
            place = ends.x + rank_in_run(ends, index);
        }
        indices_out[place] = index;
    }
}
