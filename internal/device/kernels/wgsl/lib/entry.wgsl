
// Every kernel's entry point, which the generator appends.
//
// A driver may skip a dispatch in silence, so a pipeline is first run as a probe.
// That sets bits in the first word of one buffer that it writes, and reads nothing.

alias Flag = u32;

export const PROBE_RAN: u32 = 1u;
export const PROBE_BAD_SUBGROUPS: u32 = 2u;

@group(0) @binding(0) var<uniform> params: Params;

#if SUBGROUPS
// Vulkan promises neither full subgroups nor that they hold neighbouring
// invocations, and each pipeline may get its own width. The kernel includes vote.wgsl.
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(subgroup_size) reported_width: u32,
    @builtin(subgroup_invocation_id) lane: u32,
) {
    let width = clamp(reported_width, SUBGROUP_MIN, SUBGROUP_MAX); // a constant where the device has one width
    if params.probe == 0u {
        run(params.first_group + group.x, thread, width);
        return;
    }
    let full = (subgroupAdd(1u) == width) & (width == reported_width);
    let in_order = (lane == thread % width) & (subgroupMin(thread) == thread - lane);
    begin_voting(thread);
    workgroupBarrier();
    let verdict = vote(thread, select(PROBE_BAD_SUBGROUPS, 0u, full & in_order));
    if thread == 0u {
        leave_proof(PROBE_RAN | verdict);
    }
}
#else
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    if params.probe == 0u {
        run(params.first_group + group.x, thread);
    } else if thread == 0u {
        leave_proof(PROBE_RAN);
    }
}
#endif
