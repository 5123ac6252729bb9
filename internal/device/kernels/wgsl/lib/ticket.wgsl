// Tiles are handed out in the order that workgroups ask, whatever their IDs. To
// draw and to show are two steps, so that other work can hide the wait.

var<workgroup> ticket: u32;

fn draw_ticket() -> u32 {
    if thread == 0u {
        return atomicAdd(&tallies.tickets[params.ticket], 1u);
    }
    return 0u;
}

fn show_ticket(drawn: u32) {
    if thread == 0u {
        ticket = drawn;
    }
}
