package simt

import (
	"fmt"
	"strings"

	"github.com/lanesort/lanesort/simt/internal/vm"
)

// A Fault is a bug that the simulator found in a kernel or in the driver. The
// same job on a Sorter with the same [Config] meets it again.
type Fault struct { //nolint:errname // the word for a bad access on a GPU
	Kind   FaultKind
	Kernel string // empty if none was involved
	Detail string
	// Sites holds where the fault was found and then, for a race or a mismatch,
	// the other party. It is empty if no line of a kernel is to blame.
	Sites []Site

	Seed          uint64
	Schedule      Schedule
	SubgroupWidth int
}

// A Site is a line of a kernel file and the invocation that ran it. For a fault
// found before the kernel ran, Workgroup, Invocation and Lane are -1.
type Site struct {
	File                        string
	Line                        int
	Workgroup, Invocation, Lane int
}

// Error gives each site a line, and ends with what replays the fault.
func (f *Fault) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "simt: %v", f.Kind)
	if f.Kernel != "" {
		fmt.Fprintf(&text, " in kernel %s", f.Kernel)
	}
	fmt.Fprintf(&text, ": %s", f.Detail)
	for _, site := range f.Sites {
		fmt.Fprintf(&text, "\n\t%s:%d", site.File, site.Line)
		if site.Workgroup >= 0 {
			fmt.Fprintf(&text, ": workgroup %d, invocation %d (lane %d)", site.Workgroup, site.Invocation, site.Lane)
		}
	}
	fmt.Fprintf(&text, "\n\treplay with SubgroupWidth: %d, Schedule: simt.%v, Seed: %d", f.SubgroupWidth, f.Schedule, f.Seed)
	return text.String()
}

// FaultKind says which check failed.
type FaultKind uint8

const (
	// Race is two accesses to a word that nothing orders. In workgroup memory
	// an atomic load or store races as a plain one does.
	Race = FaultKind(vm.Race)
	// OutOfBounds is an index past the end of an array, vector or buffer.
	OutOfBounds = FaultKind(vm.OutOfBounds)
	// Uninitialized is a read of workgroup memory or storage that nothing wrote.
	Uninitialized = FaultKind(vm.Uninitialized)
	// DivergentBarrier is a barrier that only some invocations reach.
	DivergentBarrier = FaultKind(vm.DivergentBarrier)
	// InactiveLane is a shuffle from a lane that is not running it, or whose
	// lanes differ on an operand that must be uniform.
	InactiveLane = FaultKind(vm.InactiveLane)
	// LimitExceeded is a workgroup, dispatch or buffer past [Limits].
	LimitExceeded = FaultKind(vm.LimitExceeded)
	// Hang is a subgroup past its step budget.
	Hang = FaultKind(vm.Hang)
	// InvalidShader is WGSL that is wrong, or outside the supported subset.
	InvalidShader = FaultKind(vm.InvalidShader)
	// InvalidDispatch is a dispatch whose bindings WebGPU would refuse.
	InvalidDispatch = FaultKind(vm.InvalidDispatch)
)

// String returns the constant's name.
func (k FaultKind) String() string {
	return constantName("FaultKind", k, "", "Race", "OutOfBounds", "Uninitialized", "DivergentBarrier",
		"InactiveLane", "LimitExceeded", "Hang", "InvalidShader", "InvalidDispatch")
}
