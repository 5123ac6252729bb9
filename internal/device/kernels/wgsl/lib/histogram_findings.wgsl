// What the histogram notes on its way, for the fields of Tallies with these names.

var<workgroup> findings: atomic<u32>;
var<private> found: u32;

#if FLOAT_KEYS
#include histogram_floats.wgsl
#else
fn clear_floats() {}
fn note_float(key: Key) {}
fn note_floats() {}
fn pool_floats(sample: u32, thread: u32) {}
fn publish_floats() {}
#endif

fn clear_findings() {
    atomicStore(&findings, 0u);
    clear_floats();
}

fn note_descent(key: Key, i: u32) {
    let next = keys_in[min(i + 1u, count - 1u)];
    found |= select(0u, FOUND_DESCENT, bits_less(radix_number(next), radix_number(key)));
}

fn pool_findings(start: u32, thread: u32) {
    pool_floats(min(start + thread, count - 1u), thread);
    atomicOr(&findings, found);
}

fn publish_findings() {
    atomicOr(&tallies.findings, atomicLoad(&findings));
    publish_floats();
}
