// A 5 x 5 binomial blur of RGBA8 pixels, with the edge repeated.

const RADIUS = 2;
const WEIGHTS = array(1.0, 4.0, 6.0, 4.0, 1.0);
const SIDE = 8;
const APRON = SIDE + 2 * RADIUS;

@group(0) @binding(0) var<uniform> size: vec2i;
@group(0) @binding(1) var<storage> sharp: array<u32>;
@group(0) @binding(2) var<storage, read_write> blurred: array<vec4f>;

var<workgroup> cache: array<vec4f, (APRON * APRON)>;

fn pixel(at: vec2i) -> vec4f {
    let inside = clamp(at, vec2(0), size - 1);
    return unpack4x8unorm(sharp[inside.y * size.x + inside.x]);
}

@compute @workgroup_size(SIDE, SIDE, 1)
fn blur(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) thread: u32) {
    let corner = vec2i(group.xy) * SIDE;
    for (var i = i32(thread); i < APRON * APRON; i += SIDE * SIDE) {
        cache[i] = pixel(corner + vec2(i % APRON, i / APRON) - RADIUS);
    }
    workgroupBarrier();

    let at = corner + vec2i(local.xy);
    if any(at >= size) {
        return;
    }
    var weights = WEIGHTS;
    var sum = vec4f();
    for (var dy = 0; dy <= 2 * RADIUS; dy++) {
        for (var dx = 0; dx <= 2 * RADIUS; dx++) {
            sum += weights[dx] * weights[dy] * cache[(i32(local.y) + dy) * APRON + i32(local.x) + dx];
        }
    }
    blurred[at.y * size.x + at.x] = sum / 256;
}
