// C = A x B, through square tiles in workgroup memory.

struct Shape { m: u32, k: u32, n: u32 }

const SIDE = 8;

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> a: array<f32>;
@group(0) @binding(2) var<storage> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> c: array<f32>;

alias Tile = array<array<f32, SIDE>, SIDE>;
var<workgroup> tile_a: Tile;
var<workgroup> tile_b: Tile;

@compute @workgroup_size(SIDE, SIDE)
fn matmul(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    var sum = 0.0;
    for (var start = 0u; start < shape.k; start += SIDE) {
        var from_a = 0.0;
        var from_b = 0.0;
        if id.y < shape.m && start + local.x < shape.k {
            from_a = a[id.y * shape.k + start + local.x];
        }
        if id.x < shape.n && start + local.y < shape.k {
            from_b = b[(start + local.y) * shape.n + id.x];
        }
        tile_a[local.y][local.x] = from_a;
        tile_b[local.y][local.x] = from_b;
        workgroupBarrier(); // the tiles are full
        for (var j = 0; j < SIDE; j++) {
            sum = fma(tile_a[local.y][j], tile_b[j][local.x], sum);
        }
        workgroupBarrier();
    }
    if all(id.xy < vec2(shape.n, shape.m)) {
        c[id.y * shape.n + id.x] = sum;
    }
}
