// One step of a bitonic network whose comparators span tiles. It exchanges
// indices, which also break the ties that would make the network unstable.

struct Params {
#include sort_params.wgsl
    last_run: u32, // half the size of the merge
    distance: u32,
}

#include item.wgsl
#include tile_descriptor.wgsl
#include bitonic.wgsl

fn run(group: u32, thread: u32) {
    let tile = describe_tile(group, params.last_run);
    // A tile of places has half as many comparators.
    let end = (tile.offset + TILE) / 2u;
    for (var i = tile.offset / 2u + thread; i < end; i += WORKGROUP_SIZE) {
        let places = comparator(i, 2u * params.last_run, params.distance);
        if places.y < tile.length {
            let addresses = vec2<u32>(tile.start) + places * slice_stride();
            let a = item_at(addresses.x);
            let b = item_at(addresses.y);
            if item_less(b, a) {
                values_in[addresses.x] = b.x;
                values_in[addresses.y] = a.x;
            }
        }
    }
}
