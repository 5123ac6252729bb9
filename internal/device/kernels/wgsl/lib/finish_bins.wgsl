// The counting sort of a finishing tile. A key's fraction says how far through the
// tile's range it lies, and the leading BIN_BITS of that are its bin.

// Fractions keep this many of the range's leading bits; the rest let it stretch.
const FRACTION_BITS: u32 = 27u;

var<private> fractions: array<u32, KEYS_PER_THREAD>;

fn range_zeros() -> u32 {
    return leading_zeros(difference(highest, lowest) | key_of(vec2<u32>(1u, 0u)));
}

fn leading_bits(number: Key) -> u32 {
    return shifted_left(difference(number, lowest), range_zeros()) >> (32u - FRACTION_BITS);
}

fn bin_of(k: u32) -> u32 {
    return fractions[k] >> (32u - BIN_BITS);
}

fn clear_bins() {
    for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
        atomicStore(&staging[thread + i * WORKGROUP_SIZE], 0u);
    }
}

// Leaves each key's order of arrival at its bin in places.
fn count_bins() {
    let last_bin = WORKGROUP_SIZE * BINS_PER_THREAD - 1u;
    let stretch = ((last_bin << (32u - BIN_BITS)) | (0xffffffffu >> BIN_BITS)) / max(leading_bits(highest), 1u);
    for (var k = 0u; k < KEYS_PER_THREAD; k++) { // unroll
        fractions[k] = leading_bits(radix_number(keys[k])) * stretch;
        places[k] = atomicAdd(&staging[bin_of(k)], u32(!is_padding(k)));
    }
}

// Gives each counter, above the bin's size, its start. A thread takes an odd number
// of neighbouring bins, so neighbouring threads use different banks.
fn scan_bins() {
    var sizes = array<u32, BINS_PER_THREAD>();
    var total = 0u;
    var squares = 0u;
    for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
        sizes[i] = atomicLoad(&staging[thread * BINS_PER_THREAD + i]);
        total += sizes[i];
        squares += sizes[i] * sizes[i];
    }
#if !BARE_KEYS
    charge_for_crowding(squares);
#endif
    scan_put(thread, total);
    workgroupBarrier();
    scan_rows(thread);
    workgroupBarrier();
    var start = scan_prefix(thread);
    for (var i = 0u; i < BINS_PER_THREAD; i++) { // unroll
        atomicStore(&staging[thread * BINS_PER_THREAD + i], (start << 16u) + sizes[i]);
        start += sizes[i];
    }
}
