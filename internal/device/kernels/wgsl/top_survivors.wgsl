// Takes the place of top_candidates where a slice has many. Its k-th minimum is a bar that its
// first k keys all meet, and few others do. This reads the candidates or, where k is large, every
// key again, and lists those that meet it in any order: their indices break ties.

struct Params {
#include top_params.wgsl
    room: u32,       // in each slice's list
    workgroups: u32, // for each slice
    key_words: u32,
}

#include item.wgsl
#include batch.wgsl

var<storage, read> minima: array<u32>; // sorted in each slice
var<storage, read_write> survivors: array<u32>;
var<storage, read_write> tallies: array<atomic<u32>>; // of each slice's survivors; cleared

var<workgroup> found: atomic<u32>;
var<workgroup> first_found: u32; // the place in the list of the workgroup's survivors

#if MEMBERS
#include members.wgsl

fn read_count() -> u32 { return member_count(); }
fn read_position(slice: u32, n: u32) -> u32 { return member_position(slice, n); }
#else
fn read_count() -> u32 { return params.length; }
fn read_position(slice: u32, n: u32) -> u32 { return n; }
#endif

#if WHOLE_WORDS
#include half_order.wgsl

fn nth_read(batch: u32, thread: u32, k: u32) -> u32 { return 2u * in_batch(batch, thread, k / 2u) + k % 2u; }

fn meet_bar(slice: u32, batch: u32, thread: u32, bar: Item) -> u32 {
    let start = slice * params.length;
    var met = 0u;
    for (var k = 0u; k < BATCH; k++) { // unroll
        let n = nth_read(batch, thread, 2u * k);
        let bits = ordered_halves(keys_in[(start + min(n, params.length - 1u)) / 2u]);
        let ends = vec2<u32>(bar.y >> 16u) + vec2<u32>(vec2<u32>(start + n, start + n + 1u) <= vec2<u32>(bar.x));
        met |= u32((n < params.length) & ((bits & HALF) < ends.x)) << (2u * k);
        met |= u32((n + 1u < params.length) & ((bits >> 16u) < ends.y)) << (2u * k + 1u);
    }
    return met;
}
#else
fn nth_read(batch: u32, thread: u32, k: u32) -> u32 { return in_batch(batch, thread, k); }

// Returns a bit for each of the thread's keys.
fn meet_bar(slice: u32, batch: u32, thread: u32, bar: Item) -> u32 {
    var met = 0u;
    for (var k = 0u; k < BATCH; k++) { // unroll
        let n = nth_read(batch, thread, k);
        let item = item_at(slice * params.length + read_position(slice, min(n, read_count() - 1u)));
        met |= u32((n < read_count()) & !item_less(bar, item)) << k;
    }
    return met;
}
#endif

fn run(workgroup: u32, thread: u32) {
    if thread == 0u {
        atomicStore(&found, 0u);
    }
    workgroupBarrier();
    let slice = workgroup / params.workgroups;
    let batch = workgroup % params.workgroups;
    var met = meet_bar(slice, batch, thread, item_at(minima[slice * params.groups + params.k - 1u]));

    var place = 0u;
    if met != 0u {
        place = atomicAdd(&found, countOneBits(met));
    }
    workgroupBarrier();
    if thread == 0u {
        first_found = slice * params.room + atomicAdd(&tallies[slice], atomicLoad(&found));
    }
    workgroupBarrier();
    for (place += first_found; met != 0u; met &= met - 1u) {
        survivors[place] = slice * params.length + read_position(slice, nth_read(batch, thread, firstTrailingBit(met)));
        place++;
    }
}
