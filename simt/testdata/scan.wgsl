// An inclusive prefix sum in one pass, with decoupled look-back. A workgroup that
// has waited too long for an earlier tile sums that tile itself.

const WORKGROUP_SIZE = 64u;
const PER_THREAD = 4u;
const TILE = WORKGROUP_SIZE * PER_THREAD;
const MAX_POLLS = 8u;

// A tile's state is a flag and a sum in one word.
const NOT_READY = 0u;
const OWN_SUM = 1u << 30;
const PREFIX = 2u << 30;
const SUM_MASK = OWN_SUM - 1;

struct State {
    next_tile: atomic<u32>,
    tiles: array<atomic<u32>>,
}

@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> state: State;
@group(0) @binding(3) var<storage, read_write> output: array<u32>;

var<workgroup> sums: array<u32, WORKGROUP_SIZE>;
var<workgroup> broadcast: u32;

fn load(i: u32) -> u32 {
    if i < arrayLength(&input) {
        return input[i];
    }
    return 0;
}

fn wait_for(tile: u32) -> u32 {
    for (var polls = 0u; polls < MAX_POLLS; polls++) {
        let seen = atomicLoad(&state.tiles[tile]);
        if seen != NOT_READY {
            return seen;
        }
    }
    var sum = 0u;
    for (var i = 0u; i < TILE; i++) {
        sum += load(tile * TILE + i);
    }
    return OWN_SUM | sum;
}

fn look_back(tile: u32, own_sum: u32) -> u32 {
    atomicStore(&state.tiles[tile], OWN_SUM | own_sum);
    var before = 0u;
    for (var earlier = i32(tile) - 1; earlier >= 0; earlier--) {
        let seen = wait_for(u32(earlier));
        before += seen & SUM_MASK;
        if seen >= PREFIX {
            break;
        }
    }
    atomicStore(&state.tiles[tile], PREFIX | (before + own_sum));
    return before;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn scan(@builtin(local_invocation_index) thread: u32) {
    if thread == 0 {
        broadcast = atomicAdd(&state.next_tile, 1);
    }
    let tile = workgroupUniformLoad(&broadcast);
    let first = tile * TILE + thread * PER_THREAD;

    var running: array<u32, PER_THREAD>;
    var own = 0u;
    for (var k = 0u; k < PER_THREAD; k++) {
        own += load(first + k);
        running[k] = own;
    }

    var sum = own;
    for (var step = 1u; step < WORKGROUP_SIZE; step <<= 1) {
        sums[thread] = sum;
        workgroupBarrier();
        if thread >= step {
            sum += sums[thread - step];
        }
        workgroupBarrier(); // before the next round's writes
    }

    if thread == WORKGROUP_SIZE - 1 {
        broadcast = look_back(tile, sum);
    }
    let before = workgroupUniformLoad(&broadcast) + sum - own;
    for (var k = 0u; k < PER_THREAD && first + k < arrayLength(&output); k++) {
        output[first + k] = before + running[k];
    }
}
