package simt

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

// A Fault is a bug that the simulator found in a kernel or in the driver. The
// same job or dispatches with the same [Config] meet it again.
type Fault struct { //nolint:errname // the word for a bad access on a GPU
	Kind     FaultKind
	Kernel   string // for a Module, the entry point; empty if none was involved
	Variable string // empty if none was involved
	Detail   string
	// Sites holds where the fault was found and then, for a race or a mismatch,
	// the other party. It is empty if no line of a kernel is to blame.
	Sites []Site

	Seed          uint64
	Schedule      Schedule
	SubgroupWidth int

	dispatch            string // which one, if there were several
	grid, workgroupSize [3]int
	refused             bool // before anything ran
}

// A Site is a line of a kernel file and the invocation that ran it. Workgroup and
// Invocation are indices, in which x runs fastest and z slowest. If no invocation
// is to blame, they and Lane are -1.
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
		fmt.Fprintf(&text, " in kernel %s%s", f.Kernel, f.dispatch)
	}
	fmt.Fprintf(&text, ": %s", f.Detail)
	for _, site := range f.Sites {
		fmt.Fprintf(&text, "\n\t%s:%d", site.File, site.Line)
		if site.Workgroup >= 0 {
			fmt.Fprintf(&text, ": workgroup %s, invocation %s (lane %d)",
				position(site.Workgroup, f.grid), position(site.Invocation, f.workgroupSize), site.Lane)
		}
	}
	if !f.refused {
		text.WriteString("\n\t" + replay(f.SubgroupWidth, f.Schedule, f.Seed))
	}
	return text.String()
}

// Unwrap returns [lanesort.ErrInvalid] if a [Module] or its dispatch was refused before it ran.
func (f *Fault) Unwrap() error {
	if f.refused {
		return lanesort.ErrInvalid
	}
	return nil
}

func position(index int, shape [3]int) string {
	if shape[1]*shape[2] <= 1 {
		return strconv.Itoa(index)
	}
	at := vm.Coordinates(index, shape)
	return fmt.Sprintf("%d = (%d, %d, %d)", index, at[0], at[1], at[2])
}

func replay(width int, schedule Schedule, seed uint64) string {
	return fmt.Sprintf("replay with SubgroupWidth: %d, Schedule: simt.%v, Seed: %d", width, schedule, seed)
}

// fault adds what is needed to replay it.
func (c Config) fault(found *vm.Fault) *Fault {
	f := &Fault{
		Kind: FaultKind(found.Kind), Kernel: found.Kernel, Variable: found.Variable, Detail: found.Detail,
		Seed: c.Seed, Schedule: c.Schedule, SubgroupWidth: c.SubgroupWidth, grid: found.Grid, workgroupSize: found.WorkgroupSize,
	}
	for _, site := range found.Sites {
		f.Sites = append(f.Sites, Site(site))
	}
	return f
}

// explain passes on any error but a fault of the machine.
func (c Config) explain(err error) error {
	if found, ok := errors.AsType[*vm.Fault](err); ok {
		return c.fault(found)
	}
	return err
}

// refusal is explain for a fault that no run is needed to find.
func refusal(err error) error {
	found, ok := errors.AsType[*vm.Fault](err)
	if !ok {
		return err
	}
	f := Config{}.fault(found)
	f.refused = true
	return f
}

// FaultKind says which check failed.
type FaultKind uint8

const (
	// Race is two accesses to a scalar, at least one a write, that nothing orders.
	Race = FaultKind(vm.Race)
	// OutOfBounds is an index past the end of an array, vector or buffer.
	OutOfBounds = FaultKind(vm.OutOfBounds)
	// Uninitialized is a read of workgroup memory or storage that nothing wrote,
	// under the rules of Config.Strict.
	Uninitialized = FaultKind(vm.Uninitialized)
	// DivergentBarrier is a barrier that only some invocations reach.
	DivergentBarrier = FaultKind(vm.DivergentBarrier)
	// InactiveLane is a shuffle from a lane that is not running it, or whose
	// lanes differ on an operand that must be uniform.
	InactiveLane = FaultKind(vm.InactiveLane)
	// LimitExceeded is a workgroup, dispatch or buffer past [Limits].
	LimitExceeded = FaultKind(vm.LimitExceeded)
	// Hang is a wait that nothing will end, or a subgroup past its step budget.
	Hang = FaultKind(vm.Hang)
	// InvalidShader is WGSL that is wrong, or outside the supported subset.
	InvalidShader = FaultKind(vm.InvalidShader)
	// InvalidDispatch is a dispatch whose bindings WebGPU would refuse.
	InvalidDispatch = FaultKind(vm.InvalidDispatch)
	// Disagreement is two runs of [Module.Check] that leave different bits.
	Disagreement = FaultKind(vm.Disagreement)
)

// String returns the constant's name.
func (k FaultKind) String() string {
	return constantName("FaultKind", k, "", "Race", "OutOfBounds", "Uninitialized", "DivergentBarrier",
		"InactiveLane", "LimitExceeded", "Hang", "InvalidShader", "InvalidDispatch", "Disagreement")
}
