// The decisions of schedule.wgsl, made by one thread.

fn ceil_div(a: u32, b: u32) -> u32 {
    return (a + b - 1u) / b;
}

// The low bits of a 64-bit number.
fn bits_below(bit: u32) -> vec2<u32> {
    let partial = (1u << (bit & 31u)) - 1u;
    if bit < 32u {
        return vec2<u32>(partial, 0u);
    }
    return vec2<u32>(0xffffffffu, select(0xffffffffu, partial, bit < 64u));
}

fn bits_below_digit(digit: u32) -> vec2<u32> {
    return bits_below(low_bit() + 8u * digit);
}

fn set_dispatch(dispatch: u32, groups: u32) {
    var left = groups;
    for (var part = 0u; part < params.dispatch_parts; part++) {
        let at = (dispatch * params.dispatch_parts + part) * 3u;
        let now = min(left, params.dispatch_limit);
        indirect_args[at] = now;
        indirect_args[at + 1u] = 1u;
        indirect_args[at + 2u] = 1u;
        left -= now;
    }
}

// A bit for each of these digits of the histogram that is not the same in all keys.
fn unequal_digits(first: u32, digits: u32) -> u32 {
    var unequal = 0u;
    for (var digit = 0u; digit < digits; digit++) {
        unequal |= u32(atomicLoad(&peaks[first + digit]) != count) << digit;
    }
    return unequal;
}

// Gives each of the digits a slot, lowest first, and shuts the other slots.
// With end_at_home, a copy follows if the passes end in the spare buffers.
fn fill_slots(digits: u32, in_spare: u32, earlier_passes: u32, end_at_home: bool) {
    let tiles = min(ceil_div(count, params.tile_keys), params.workgroups);
    let unsettled = bits_below_digit(firstTrailingBit(digits | 256u));
    var left = digits;
    var next = in_spare;
    var passes = earlier_passes;
    for (var slot = 0u; slot < SLOTS; slot++) {
        let used = slot == next && (left != 0u || (end_at_home && (slot & 1u) == 1u));
        set_dispatch(slot, select(0u, tiles, used));
        if used {
            let digit = firstTrailingBit(left); // COPY_ONLY when none is left
            let settled = bits_below_digit(digit & 7u) & ~unsettled;
            schedule.slots[slot] = Slot(digit, passes, settled.x, settled.y);
            left &= left - 1u;
            next++;
            passes++;
        }
    }
    schedule.passes = passes;
    schedule.in_spare = next & 1u;
}

// How long the longest run should be once a digit with this peak has split it. A
// digit with even buckets is taken to be independent of the others. One without
// seldom is: think of a sign that fills the leading bytes, or of a few values.
fn split_run(run: u32, peak: u32) -> u32 {
    let keys = count - skipped_nans;
    let excess = 16u - min(countLeadingZeros(keys), 16u);
    let share = ((peak >> excess) << 15u) / (keys >> excess); // of 2^15
    let independent = (run >> 15u) * share + (((run & 0x7fffu) * share) >> 15u);
    return min(peak, select(run, independent, peak <= keys / 128u + 16u));
}

// Chooses the fewest leading digits that should cut the keys into runs short enough
// to finish. If they do not, finish.wgsl says so and REMAINING sorts on every digit.
fn schedule_leading(all_passes: u32, allowed: bool) {
    let unequal = unequal_digits(FIRST_DIGIT, params.digits);
    let room = params.finish_keys - params.finish_keys / MIN_FINISH_SHARE;
    var longest = count - skipped_nans;
    var slack = select(longest, 0u, longest <= room);
    var open_digits = params.digits;
    // It takes two digits to part NaNs from numbers.
    let most_open = params.digits - select(0u, 2u, skipped_nans != 0u);
    while allowed && open_digits > 0u && (slack > room || open_digits > most_open || ((unequal >> (open_digits - 1u)) & 1u) == 0u) {
        open_digits--;
        longest = split_run(longest, atomicLoad(&peaks[FIRST_DIGIT + open_digits]));
        // Above the mean by more than chance would take any of the runs.
        slack = longest + longest / 8u + params.finish_keys / 32u;
    }
    let leading = (unequal >> open_digits) << open_digits;
    let passes = countOneBits(leading);
    // Finishing costs a little more than a pass, so it must replace two.
    let pays = allowed && slack <= room && passes + 2u <= all_passes && (passes & params.even_passes) == 0u;
    fill_slots(select(0u, leading, pays), 0u, 0u, false);

    let stride = select(0u, params.finish_keys - slack, pays);
    let tiles = select(0u, ceil_div(count, max(stride, 1u)), pays);
    let open_bits = bits_below_digit(open_digits);
    schedule.finish_stride = stride;
    schedule.open_low = open_bits.x;
    schedule.open_high = open_bits.y;
    schedule.open_start = skipped_nans & ~params.nan_bits;
    schedule.open_end = count - (skipped_nans & params.nan_bits);
    set_dispatch(CUTS_DISPATCH, ceil_div(tiles + u32(pays), CUTS_WORKGROUP_SIZE));
    set_dispatch(FINISH_DISPATCH, min(tiles, params.workgroups));
}

fn decide(findings: u32) {
    let unequal = select(0u, unequal_digits(0u, params.rank_digits), (findings & FOUND_DESCENT) != 0u);
    schedule.count = count;
    let lookalikes = (findings & FOUND_NEGATIVE_ZERO) != 0u || atomicLoad(&tallies.nans) != 0u;
    schedule.interchangeable = u32(params.whole_keys != 0u && !lookalikes);
    if params.stage == LEADING {
        var allowed = unequal != 0u;
#if BY_VALUE
        allowed &= scale_is_usable(findings);
#endif
        schedule_leading(countOneBits(unequal), allowed);
    } else if params.stage != REMAINING {
        fill_slots(unequal, u32(params.stage == ALL_FROM_SPARE), 0u, true);
    } else if schedule.finish_stride != 0u && (findings & FOUND_UNFINISHED) == 0u {
        fill_slots(0u, 0u, 0u, true);
    } else {
        // Whatever has run was stable, so its output is as good as the input.
        fill_slots(unequal, schedule.in_spare, schedule.passes, true);
    }
}
