// Sizes later dispatches from the device, so that nothing is read back.

var<storage, read_write> indirect_args: array<u32>;

// The host has split each dispatch into parts that stay within the device's limit.
fn set_dispatch(dispatch: u32, groups: u32) {
    var left = groups;
    for (var part = 0u; part < params.dispatch_parts; part++) {
        let at = (dispatch * params.dispatch_parts + part) * 3u;
        indirect_args[at] = min(left, params.dispatch_limit);
        indirect_args[at + 1u] = 1u;
        indirect_args[at + 2u] = 1u;
        left -= min(left, params.dispatch_limit);
    }
}
