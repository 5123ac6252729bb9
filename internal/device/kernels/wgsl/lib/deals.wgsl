#include deal_row.wgsl

var<storage, read> deals: array<Deal>;

// Returns the row whose share of a list has element i; past its end, params.slices. The kernel
// says which list by declaring fn share_start(deal: Deal) -> u32.
fn find_deal(i: u32) -> u32 {
    var low = 0u;
    var high = params.slices;
    while low < high {
        let middle = (low + high + 1u) / 2u;
        if share_start(deals[middle]) <= i {
            low = middle;
        } else {
            high = middle - 1u;
        }
    }
    return low;
}
