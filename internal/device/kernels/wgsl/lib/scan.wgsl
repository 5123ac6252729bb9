// An exclusive prefix sum over 16 rows of SCAN_ROW_ITEMS, without subgroups. Put
// every item; then come a barrier, scan_rows and another barrier; then read.

export const SCAN_ROWS: u32 = 16u;

// Rows have an odd length, so they start in different banks.
var<workgroup> scan_cells: array<array<u32, SCAN_ROW_WORDS>, SCAN_ROWS>;
var<workgroup> scan_row_totals: array<u32, SCAN_ROWS>;

fn scan_put(item: u32, number: u32) {
    scan_cells[item / SCAN_ROW_ITEMS][item % SCAN_ROW_ITEMS] = number;
}

fn scan_rows(thread: u32) {
    if thread < SCAN_ROWS {
        var sum = 0u;
        for (var i = 0u; i < SCAN_ROW_ITEMS; i++) { // unroll
            let number = scan_cells[thread][i];
            scan_cells[thread][i] = sum;
            sum += number;
        }
        scan_row_totals[thread] = sum;
    }
}

fn scan_prefix(item: u32) -> u32 {
    let own_row = item / SCAN_ROW_ITEMS;
    var sum = scan_cells[own_row][item % SCAN_ROW_ITEMS];
    for (var row = 0u; row < 15u; row++) { // unroll
        sum += select(0u, scan_row_totals[row], row < own_row);
    }
    return sum;
}
