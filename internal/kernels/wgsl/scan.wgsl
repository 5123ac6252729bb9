// An exclusive prefix sum of SCAN_ITEMS numbers, without subgroups: every item
// is put, then the whole workgroup calls scan_items, then prefixes can be read.

const SCAN_ROWS: u32 = 16u;

// Rows are one word apart from a multiple of two, so they start in different banks.
var<workgroup> scan_cells: array<u32, SCAN_WORDS>;
var<workgroup> scan_row_totals: array<u32, SCAN_ROWS>;

fn scan_put(item: u32, number: u32) {
    scan_cells[item + item / SCAN_ROW_ITEMS] = number;
}

fn scan_items(thread: u32) {
    workgroupBarrier();
    if thread < SCAN_ROWS {
        let row = thread * (SCAN_ROW_ITEMS + 1u);
        var sum = 0u;
        for (var i = 0u; i < SCAN_ROW_ITEMS; i++) { // unroll
            let number = scan_cells[row + i];
            scan_cells[row + i] = sum;
            sum += number;
        }
        scan_row_totals[thread] = sum;
    }
    workgroupBarrier();
}

fn scan_prefix(item: u32) -> u32 {
    let own_row = item / SCAN_ROW_ITEMS;
    var sum = scan_cells[item + own_row];
    for (var row = 0u; row < 15u; row++) { // unroll
        sum += select(0u, scan_row_totals[row], row < own_row);
    }
    return sum;
}
