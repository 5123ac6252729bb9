// Reports what each invocation sees of its subgroup.

@group(0) @binding(1) var<storage, read_write> seen: array<vec4<u32>>;

@compute @workgroup_size(256)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) width: u32,
) {
    let votes = countOneBits(subgroupBallot(lane < width));
    seen[thread] = vec4<u32>(width, subgroupAdd(1u), votes.x + votes.y + votes.z + votes.w, lane);
}
