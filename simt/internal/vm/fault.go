package vm

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
)

// A Fault is a bug in a kernel or in the way it was dispatched.
type Fault struct { //nolint:errname // as in package simt
	Kind   FaultKind
	Kernel string
	Detail string
	Sites  []Site // where it was found, and then the other party, if any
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
)

// A Site is a line of a kernel and the invocation that ran it. Before a kernel
// runs, the three numbers of the invocation are -1.
type Site struct {
	File                        string
	Line                        int
	Workgroup, Invocation, Lane int
}

func sourceSite(shader *device.Shader, line int) Site {
	site := Site{File: shader.Name, Line: line, Workgroup: -1, Invocation: -1, Lane: -1}
	if line <= len(shader.Origins) {
		site.File, site.Line = shader.Origins[line-1].File, shader.Origins[line-1].Line
	}
	return site
}

func newFault(shader *device.Shader, kind FaultKind, sites []Site, format string, args ...any) *Fault {
	return &Fault{Kind: kind, Kernel: shader.Name, Detail: fmt.Sprintf(format, args...), Sites: sites}
}
