package vm

import (
	"context"
	"encoding/binary"
	"hash/fnv"
	"math/bits"
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/wgsl"
)

// A dispatch is a grid of workgroups as it runs.
type dispatch struct {
	*kernel
	grid    [3]int
	groups  int
	probe   bool // it counts as no activity
	buffers []view
	words   int // in them
	random  *rand.Rand
	budget  budget
	changes uint64 // counts writes that changed storage

	revisions map[*uint32]revision // nil unless loads may be stale

	resident []*workgroup // that take turns
	capacity int          // the most of them; 0 to draw it
	finished int
	stopped  func() error // the context's Err

	launched, ballots int
	calls             []int // by index into functions
}

// MaxGroups is the most workgroups in a dispatch.
const MaxGroups = 1 << 24

// AdmitGrid refuses a grid that a device of this Config cannot run.
func (c *Config) AdmitGrid(code *Code, grid [3]int) error {
	switch x, y, z, limit := grid[0], grid[1], grid[2], c.Info.Limits.DispatchGroups; {
	case min(x, y, z) < 0 || max(x, y, z) > limit:
		return code.fault(LimitExceeded, nil, "%d x %d x %d workgroups, where each must be from 0 to %d", x, y, z, limit)
	case float64(x)*float64(y)*float64(z) > MaxGroups:
		return code.fault(LimitExceeded, nil, "%d x %d x %d workgroups, where the simulator's limit is %d in all", x, y, z, MaxGroups)
	}
	return nil
}

// AdmitBinding refuses a buffer that is too small for its variable.
func (code *Code) AdmitBinding(v *wgsl.Variable, bytes int) error {
	if bytes >= v.Type.Size {
		return nil
	}
	return code.Misbound(v, InvalidDispatch, "is too small: it has %d bytes, and %s needs %d", bytes, v.Type, v.Type.Size)
}

// Misbound blames the binding of a variable. The text follows its name.
func (code *Code) Misbound(v *wgsl.Variable, kind FaultKind, format string, args ...any) error {
	fault := code.fault(kind, []Site{code.SourceSite(v.Line)}, "the binding of %s at @group(%d) @binding(%d) "+format,
		append([]any{v.Name, v.Group, v.Binding}, args...)...)
	fault.Variable = v.Name
	return fault
}

// Execute dispatches code on the bytes of each of its buffers, and writes back
// those that it may change. The code, the grid and the bindings have been admitted.
func (d *Device) Execute(ctx context.Context, code *Code, grid [3]int, data map[*wgsl.Variable][]byte) error {
	if err := d.beginDispatch(ctx); err != nil {
		return err
	}
	run := d.load(code).newDispatch(grid)
	for _, v := range code.Variables {
		if v.Space != wgsl.Workgroup {
			words := make([]uint32, (len(data[v])+wordBytes-1)/wordBytes)
			copy(bytesOf(words), data[v])
			run.bind(view{Variable: v, words: words}, len(data[v]))
		}
	}
	// The runs of a check differ in more than width and schedule: any four widths or
	// schedules have every number of resident workgroups, and Reversed has one at 32 lanes.
	turn := d.config.Seed + uint64(bits.TrailingZeros(uint(d.config.Width))) + 3*uint64(d.config.Schedule)
	run.capacity = 1 + int(turn%maxResident)
	err := run.finish(ctx, []uint32{uint32(d.config.Width), uint32(d.config.Schedule), uint32(run.groups)})
	for _, v := range run.buffers {
		if v.Writable {
			copy(data[v.Variable], bytesOf(v.words))
		}
	}
	return err
}

func (d *Device) beginDispatch(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	d.storageClock.advance()
	return d.attempt("dispatch", &d.counters.Dispatches, d.config.Fail.Dispatch, errInjected)
}

func (k *kernel) newDispatch(grid [3]int) *dispatch {
	return &dispatch{kernel: k, grid: grid, groups: grid[0] * grid[1] * grid[2], calls: make([]int, len(k.functions))}
}

func (run *dispatch) bind(v view, bytes int) {
	if array, offset := v.Type.RuntimeArray(); array != nil {
		run.share(v.Length, uint32((bytes-offset)/array.Stride()))
	}
	for mirror, r := range v.Mirrors {
		run.share(r, v.load(mirror.Offset, mirror.Half))
	}
	if v.cellShift = cellShift(v.Type); v.Writable && v.cells == nil {
		v.cells = make([]cell, len(v.words)*wordBytes>>v.cellShift)
	}
	v.clock = &run.device.storageClock
	run.buffers, run.words = append(run.buffers, v), run.words+len(v.words)
}

// finish runs the dispatch. Its own parameters and name alone seed its schedule,
// so that it replays without those before it.
func (run *dispatch) finish(ctx context.Context, parameters []uint32) error {
	stream := fnv.New64a()
	_, _ = stream.Write([]byte(run.Name))
	_ = binary.Write(stream, binary.LittleEndian, parameters)
	config := &run.device.config
	run.random = rand.New(rand.NewPCG(config.Seed, stream.Sum64())) //nolint:gosec // a schedule must be repeatable
	run.budget, run.stopped = newBudget(config, run.words), ctx.Err
	if !run.probe {
		if config.relaxed() {
			run.revisions = map[*uint32]revision{}
		}
		defer run.device.record(run)
	}
	return run.schedule()
}
