package simt

import (
	"cmp"
	"fmt"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

// Config describes the device to simulate. The zero Config has WebGPU's
// baseline limits and 32 lanes, and runs workgroups in order.
type Config struct {
	// SubgroupWidth is how many lanes run in lockstep: a power of two from 4 to
	// 128. Zero is the width nearest to 32 in the range that Limits reports.
	SubgroupWidth int
	// Seed decides the schedule's choices, how many workgroups are resident,
	// and the order in which lanes apply an atomic operation.
	Seed     uint64
	Schedule Schedule
	Limits   Limits
	Quirk    Quirk
	Tuning   lanesort.Tuning
	// MaxDeviceBytes is the driver's memory budget, as in package gpu.
	MaxDeviceBytes int64
	// StepBudget is how many loop iterations one subgroup may run before it
	// counts as hung. Zero allows 2^24 iterations and 2^18 barriers and atomics, or
	// if Strict 2^18 iterations, and 16 more of each for every word of the buffers.
	StepBudget int
	Fail       Failures
	// Strict holds a [Module] to the rules that a [Sorter] always keeps, which go
	// beyond the specification. Workgroup memory must be written before it is read;
	// there, atomic loads and stores race as plain ones do; a shuffle must read an
	// active lane even if its value is not used; and WGSL that some runtime gets
	// wrong is refused. Under Random, a compare-exchange may also fail for no reason,
	// and an atomic load may miss the last store of another workgroup.
	Strict bool
}

// A Schedule is a way to order workgroups and their subgroups. Under all of
// them, one to four workgroups take turns at barriers and storage atomics.
type Schedule uint8

const (
	// InOrder starts workgroups, and runs subgroups, from first to last.
	InOrder = Schedule(vm.InOrder)
	// Reversed goes from last to first.
	Reversed = Schedule(vm.Reversed)
	// Random starts workgroups in any order, and draws who runs at every turn.
	Random = Schedule(vm.Random)
	// Starving freezes workgroups until later ones have finished: the first
	// after it takes its ticket, and others there or between their publications.
	Starving = Schedule(vm.Starving)
)

// String returns the constant's name.
func (s Schedule) String() string {
	return constantName("Schedule", s, "InOrder", "Reversed", "Random", "Starving")
}

// A Quirk is a way in which a device's subgroups are of no use for ranking.
type Quirk uint8

const (
	// NoQuirk fills each subgroup with neighbouring invocations.
	NoQuirk = Quirk(vm.NoQuirk)
	// NoSubgroups reports none, and refuses shaders that use them.
	NoSubgroups = Quirk(vm.NoSubgroups)
	// PartialSubgroups leaves the upper half of every subgroup empty.
	PartialSubgroups = Quirk(vm.PartialSubgroups)
	// MisreportedWidth claims twice the lanes that run, so it takes at most 64.
	MisreportedWidth = Quirk(vm.MisreportedWidth)
	// InterleavedLanes deals neighbouring invocations to different subgroups.
	InterleavedLanes = Quirk(vm.InterleavedLanes)
)

// String returns the constant's name.
func (q Quirk) String() string {
	return constantName("Quirk", q, "NoQuirk", "NoSubgroups", "PartialSubgroups", "MisreportedWidth", "InterleavedLanes")
}

// exaggeration is how many lanes the device reports for each that runs.
func (q Quirk) exaggeration() int {
	if q == MisreportedWidth {
		return 2
	}
	return 1
}

func constantName[T ~uint8](typeName string, value T, names ...string) string {
	if int(value) < len(names) && names[value] != "" {
		return names[value]
	}
	return fmt.Sprintf("%s(%d)", typeName, uint8(value))
}

// Failures makes the device fail on purpose. Each field picks the one call of
// its kind that fails, counting from 1 as [Stats] does; zero picks none.
type Failures struct {
	Compilation, Allocation, Transfer, Dispatch int
	// DeviceLoss counts calls of all four kinds. That one and every later one
	// fail, with the error that package gpu names ErrDeviceLost.
	DeviceLoss int
}

const (
	minWidth     = vm.MinWidth
	defaultWidth = 32
)

func (c Config) filled() Config {
	l, base := &c.Limits, Baseline()
	l.Name = cmp.Or(l.Name, base.Name)
	l.WorkgroupBytes = cmp.Or(l.WorkgroupBytes, base.WorkgroupBytes)
	l.WorkgroupSize = cmp.Or(l.WorkgroupSize, base.WorkgroupSize)
	l.DispatchGroups = cmp.Or(l.DispatchGroups, base.DispatchGroups)
	l.BindingBytes = cmp.Or(l.BindingBytes, base.BindingBytes)
	l.BindingAlign = cmp.Or(l.BindingAlign, base.BindingAlign)

	factor := c.Quirk.exaggeration()
	nearest := min(max(defaultWidth, l.SubgroupMin), cmp.Or(l.SubgroupMax, vm.MaxWidth))
	c.SubgroupWidth = cmp.Or(c.SubgroupWidth, max(nearest/factor, minWidth))
	if l.SubgroupMin == 0 && l.SubgroupMax == 0 {
		l.SubgroupMin, l.SubgroupMax = c.SubgroupWidth*factor, c.SubgroupWidth*factor
	}
	return c
}

func isPowerOfTwo(n int) bool { return n > 0 && n&(n-1) == 0 }

func isWidth(n int) bool { return isPowerOfTwo(n) && minWidth <= n && n <= vm.MaxWidth }

// check takes a filled Config.
func (c Config) check() error {
	invalid := func(format string, args ...any) error {
		return fmt.Errorf("%w: simt: %s", lanesort.ErrInvalid, fmt.Sprintf(format, args...))
	}
	switch l, f := c.Limits, c.Fail; {
	case !isWidth(c.SubgroupWidth):
		return invalid("SubgroupWidth %d is not a power of two from 4 to 128", c.SubgroupWidth)
	case c.Quirk == MisreportedWidth && c.SubgroupWidth == vm.MaxWidth:
		return invalid("MisreportedWidth needs a SubgroupWidth of at most 64")
	case !isWidth(l.SubgroupMin) || !isWidth(l.SubgroupMax) || l.SubgroupMin > l.SubgroupMax:
		return invalid("Limits report subgroups of %d to %d, not a range of powers of two from 4 to 128", l.SubgroupMin, l.SubgroupMax)
	case c.Schedule > Starving:
		return invalid("unknown %v", c.Schedule)
	case c.Quirk > InterleavedLanes:
		return invalid("unknown %v", c.Quirk)
	case l.WorkgroupSize > vm.MaxWorkgroupSize:
		return invalid("Limits.WorkgroupSize %d is past %d", l.WorkgroupSize, vm.MaxWorkgroupSize)
	case !isPowerOfTwo(l.BindingAlign) || l.BindingAlign < 4:
		return invalid("Limits.BindingAlign %d is not a power of two of at least 4", l.BindingAlign)
	case min(l.WorkgroupBytes, l.WorkgroupSize, l.DispatchGroups) < 0 || min(l.BindingBytes, l.MemoryBytes) < 0:
		return invalid("a limit is negative: %+v", l)
	case c.StepBudget < 0:
		return invalid("StepBudget %d is negative", c.StepBudget)
	case min(f.Compilation, f.Allocation, f.Transfer, f.Dispatch, f.DeviceLoss) < 0:
		return invalid("a count in Fail is negative: %+v", f)
	}
	return nil
}

func (c Config) moduleMachine() vm.Config {
	machine := c.machine()
	machine.Strict = c.Strict
	return machine
}

// machine returns the device of a Sorter.
func (c Config) machine() vm.Config {
	l := c.Limits
	info := device.Info{Name: l.Name, Vendor: device.Vendor(l.VendorID), Limits: device.Limits{
		WorkgroupBytes: l.WorkgroupBytes, WorkgroupSize: l.WorkgroupSize, DispatchGroups: l.DispatchGroups,
		BindingBytes: l.BindingBytes, BindingAlign: l.BindingAlign,
	}}
	info.Software = info.Vendor == device.Mesa
	if c.Quirk != NoSubgroups {
		info.SubgroupMin, info.SubgroupMax = l.SubgroupMin, l.SubgroupMax
	}
	return vm.Config{
		Info: info, MemoryBytes: l.MemoryBytes, Width: c.SubgroupWidth, Quirk: vm.Quirk(c.Quirk),
		Seed: c.Seed, Schedule: vm.Schedule(c.Schedule), StepBudget: c.StepBudget, Fail: vm.Failures(c.Fail), Strict: true,
	}
}
