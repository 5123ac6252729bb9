// One step of all-pairs gravity, with the bodies staged through workgroup memory.

struct Body {
    position: vec3f,
    mass: f32,
    velocity: vec3f,
}

struct Step { dt: f32, softening: f32 }

const TILE = 32u;

@group(0) @binding(0) var<uniform> time_step: Step;
@group(0) @binding(1) var<storage> before: array<Body>;
@group(0) @binding(2) var<storage, read_write> after: array<Body>;

var<workgroup> staged: array<vec4f, TILE>;

fn pull(acceleration: ptr<function, vec3f>, on: vec3f, by: vec4f) {
    let d = by.xyz - on;
    let inverse = inverseSqrt(dot(d, d) + time_step.softening);
    *acceleration += by.w * inverse * inverse * inverse * d;
}

@compute @workgroup_size(TILE)
fn nbody(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let count = arrayLength(&before);
    var body = before[min(id.x, count - 1)];
    var acceleration = vec3f(0);
    for (var start = 0u; start < count; start += TILE) {
        if start + thread < count {
            let other = &before[start + thread];
            staged[thread] = vec4((*other).position, (*other).mass);
        }
        workgroupBarrier();
        for (var j = 0u; j < min(TILE, count - start); j++) {
            pull(&acceleration, body.position, staged[j]);
        }
        workgroupBarrier();
    }
    body.velocity += acceleration * time_step.dt;
    body.position += body.velocity * time_step.dt;
    if id.x < count {
        after[id.x] = body;
    }
}
