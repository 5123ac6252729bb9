package simt

import (
	"context"

	"github.com/lanesort/lanesort/internal/wgsl"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

// A Module is a WGSL source that has been checked. It is safe for concurrent use.
type Module struct {
	name    string
	checked *wgsl.Module
}

// Compile checks WGSL. Faults give name as its file. A source that is wrong gives
// a [*Fault] with the line, which is also a [lanesort.ErrInvalid].
//
// The module may hold textures and render stages. Only an entry point that uses
// them is refused, when it is dispatched.
func Compile(name, source string) (*Module, error) {
	checked, err := wgsl.Compile(source)
	if err != nil {
		return nil, refusal(vm.Source{Name: name}.Refusal(err))
	}
	return &Module{name, checked}, nil
}

// A Dispatch runs one compute entry point on a grid of workgroups.
type Dispatch struct {
	Entry string // may be empty if the module has only one
	// Groups counts the workgroups in x, y and z. As in WebGPU, y and z are 1 if
	// they are left out: {n} is {n, 1, 1}.
	Groups [3]int
	// Overrides gives values by name, or by @id in decimal. For a bool, zero is false.
	Overrides map[string]float64
	// Bindings holds one for each buffer that the entry point uses. Others are ignored.
	Bindings []Binding
}

// Run carries out the dispatches in order, at config's width and under its schedule.
// Each sees what earlier ones wrote to the slices that it binds.
//
// A bug in a kernel gives a [*Fault]. Whatever WebGPU would refuse gives
// [lanesort.ErrInvalid], before anything runs. After any error the data is as it was given.
func (m *Module) Run(ctx context.Context, config Config, dispatches ...Dispatch) error {
	filled := config.filled()
	s, err := m.prepare(filled, config.Limits, dispatches)
	if err != nil {
		return err
	}
	result, err := s.run(ctx, filled)
	if err == nil {
		s.publish(result)
	}
	return err
}
