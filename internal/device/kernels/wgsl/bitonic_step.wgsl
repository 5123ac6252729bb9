// One step of a bitonic network whose comparators span tiles. It exchanges
// indices, which also break the ties that would make the network unstable.

struct Params {
#include sort_params.wgsl
    last_run: u32, // half the size of the merge
    distance: u32,
}

var<storage, read> keys_in: array<StoredKey>;
var<storage, read_write> indices: array<u32>;

#include item.wgsl
#include stretch.wgsl
#include network.wgsl

fn run(group: u32, thread: u32) {
    let stretch = find_stretch(group);
    // A tile of places has half as many comparators.
    let end = (stretch.offset + TILE) / 2u;
    for (var i = stretch.offset / 2u + thread; i < end; i += WORKGROUP_SIZE) {
        let places = comparator(i, 2u * params.last_run, params.distance);
        if places.y < stretch.length {
            let addresses = vec2<u32>(stretch.start) + places * slice_stride();
            let a = tagged_item(indices[addresses.x]);
            let b = tagged_item(indices[addresses.y]);
            if item_less(b, a) {
                indices[addresses.x] = b.x;
                indices[addresses.y] = a.x;
            }
        }
    }
}
