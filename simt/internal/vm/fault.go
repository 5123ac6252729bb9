package vm

import (
	"cmp"
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
)

// A Fault is a bug in a kernel or in the way it was dispatched.
type Fault struct { //nolint:errname // as in package simt
	Kind     FaultKind
	Kernel   string
	Variable string
	Detail   string
	Sites    []Site // where it was found, and then the other party, if any
	// The shapes that the sites' numbers count in; zero if the kernel did not run.
	Grid, WorkgroupSize [3]int
}

func (f *Fault) Error() string { return fmt.Sprintf("%s: %s %v", f.Kernel, f.Detail, f.Sites) }

// FaultKind says which check failed.
type FaultKind uint8

// The checks.
const (
	Race FaultKind = iota + 1
	OutOfBounds
	Uninitialized
	DivergentBarrier
	InactiveLane
	LimitExceeded
	Hang
	InvalidShader
	InvalidDispatch
	Disagreement
)

// A Site is a line of a kernel and the invocation that ran it. Before a kernel
// runs, the three numbers of the invocation are -1.
type Site struct {
	File                        string
	Line                        int
	Workgroup, Invocation, Lane int
}

// A Source says what faults call a kernel and its lines.
type Source struct {
	Name    string
	File    string          // if it is not Name
	Origins []device.Origin // by line, for a source that was put together from files
}

// SourceSite blames a line, and no invocation.
func (s Source) SourceSite(line int) Site {
	site := Site{File: cmp.Or(s.File, s.Name), Line: line, Workgroup: -1, Invocation: -1, Lane: -1}
	if line <= len(s.Origins) {
		site.File, site.Line = s.Origins[line-1].File, s.Origins[line-1].Line
	}
	return site
}

func (s Source) fault(kind FaultKind, sites []Site, format string, args ...any) *Fault {
	return &Fault{Kind: kind, Kernel: s.Name, Detail: fmt.Sprintf(format, args...), Sites: sites}
}

// Invalid refuses a dispatch.
func (s Source) Invalid(format string, args ...any) error {
	return s.fault(InvalidDispatch, nil, format, args...)
}

func (run *dispatch) fault(kind FaultKind, sites []Site, format string, args ...any) *Fault {
	f := run.Source.fault(kind, sites, format, args...)
	f.Grid, f.WorkgroupSize = run.grid, run.WorkgroupSize
	return f
}

// Coordinates returns the x, y and z of an index into a grid or a workgroup.
func Coordinates(index int, shape [3]int) [3]int {
	return [3]int{index % shape[0], index / shape[0] % shape[1], index / shape[0] / shape[1]}
}
