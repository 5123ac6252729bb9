// How top-k deals out one of several slices of uneven length, and where the slice's share of
// each list starts. A slice that is too short to deal has no groups. After the last slice comes
// a row of which only the starts matter.
export struct Deal {
    start: u32,
    groups: u32,
    group_size: u32,
    first_minimum: u32,
    first_candidate: u32,
    first_result: u32,
}
