// Takes the place of top_candidates where k is large. A slice's k-th minimum is a bar that its
// first k keys all meet, and few others do. This reads every key again, and lists those in any
// order: their indices break ties.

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

fn run(workgroup: u32, thread: u32) {
    if thread == 0u {
        atomicStore(&found, 0u);
    }
    workgroupBarrier();
    let slice = workgroup / params.workgroups;
    let start = slice * params.length;
    let bar = item_at(minima[slice * params.groups + params.k - 1u]);
    var met = 0u; // a bit for each of the thread's keys
    for (var k = 0u; k < BATCH; k++) { // unroll
        let position = in_batch(workgroup % params.workgroups, thread, k);
        met |= u32((position < params.length) & !item_less(bar, item_at(start + min(position, params.length - 1u)))) << k;
    }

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
        survivors[place] = start + in_batch(workgroup % params.workgroups, thread, firstTrailingBit(met));
        place++;
    }
}
