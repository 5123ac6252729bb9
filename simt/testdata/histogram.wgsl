// Counts the pixels of each luminance, and sums the luminances.

const BINS = 64u;

struct Summary {
    bins: array<atomic<u32>, BINS>,
    total: atomic<u32>,
}

@group(0) @binding(1) var<storage> pixels: array<u32>;
@group(0) @binding(2) var<storage, read_write> summary: Summary;

var<workgroup> bins: array<atomic<u32>, BINS>;

struct Ids {
    @builtin(global_invocation_id) global: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
    @builtin(subgroup_invocation_id) lane: u32,
}

fn luminance(pixel: u32) -> u32 {
    let rgb = (vec3(pixel) >> vec3u(0, 8, 16)) & vec3(0xffu);
    return dot(rgb, vec3(54, 183, 19)) >> 8;
}

@compute @workgroup_size(128)
fn histogram(ids: Ids) {
    if ids.thread < BINS {
        atomicStore(&bins[ids.thread], 0); // wgpu-native does not do it for us
    }
    workgroupBarrier();
    var sum = 0u;
    for (var i = ids.global.x; i < arrayLength(&pixels); i += ids.groups.x * 128) {
        let y = luminance(pixels[i]);
        atomicAdd(&bins[y * BINS / 256], 1);
        sum += y;
    }
    workgroupBarrier(); // the bins are complete
    if ids.thread < BINS {
        atomicAdd(&summary.bins[ids.thread], atomicLoad(&bins[ids.thread]));
    }
    let subgroup_sum = subgroupAdd(sum);
    if ids.lane == 0 {
        atomicAdd(&summary.total, subgroup_sum);
    }
}
