package vm

import "github.com/lanesort/lanesort/internal/device"

// Config describes a Device. Package simt documents the fields and checks them.
type Config struct {
	Info        device.Info
	MemoryBytes int64 // 0 for no limit
	Width       int   // lanes in lockstep: a power of two up to MaxWidth
	Quirk       Quirk
	Seed        uint64
	Schedule    Schedule
	StepBudget  int // 0 to derive it from each dispatch
	Fail        Failures
	Strict      bool // the house rules, beyond the specification
	// LanesInOrder serves the lanes of an atomic from first to last, as some hardware does.
	LanesInOrder bool
	// Zeroed are the lines at which a shuffle gives zero, and not junk, where its value is indeterminate.
	Zeroed []int
}

// relaxed reports whether atomics show all the weakness that WGSL allows them.
func (c *Config) relaxed() bool { return c.Strict && c.Schedule == Random }

// The limits of a subgroup and a workgroup.
const (
	MinWidth         = 4
	MaxWidth         = 128
	MaxWorkgroupSize = 1 << threadBits
)

// A Quirk is a departure from full subgroups of neighbouring invocations.
type Quirk uint8

// The quirks.
const (
	NoQuirk Quirk = iota
	NoSubgroups
	PartialSubgroups
	MisreportedWidth
	InterleavedLanes
)

// A Schedule orders workgroups and subgroups.
type Schedule uint8

// The schedules.
const (
	InOrder Schedule = iota
	Reversed
	Random
	Starving
)

// Failures say which call of each kind fails, counting from 1.
type Failures struct {
	Compilation, Allocation, Transfer, Dispatch int
	DeviceLoss                                  int // counts all four kinds
}

// Counters are what a Device has done.
type Counters struct {
	Compilations, Allocations, Transfers, Dispatches int
	Bytes, PeakBytes                                 int64
	Kernels                                          map[string]Activity // by name
}

// Activity is what a kernel has done. A subgroup counts once for all its lanes.
type Activity struct {
	Workgroups, Ballots int
	Calls               map[string]int // by function
}
