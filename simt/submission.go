package simt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/wgsl"
	"github.com/lanesort/lanesort/job"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

// A submission is dispatches that a device accepts, with the data as it was given.
type submission struct {
	launches []launch
	given    memory
	bytes    int64 // of the data
}

type launch struct {
	code    *vm.Code
	grid    [3]int
	buffers []buffer
}

// A buffer is a variable with the caller's memory for it.
type buffer struct {
	*wgsl.Variable
	data []byte
}

const (
	// defaultMemoryBytes bounds the buffers of a Module, each of which needs some ten times its size on the host.
	defaultMemoryBytes = 1 << 30
	maxUniformBytes    = 64 << 10
)

// prepare takes a filled Config, and the Limits as they were given, which may leave the widths open.
func (m *Module) prepare(config Config, given Limits, dispatches []Dispatch) (*submission, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	if m == nil || m.checked == nil || len(dispatches) == 0 {
		return nil, fmt.Errorf("%w: simt: there must be a compiled module and a dispatch", lanesort.ErrInvalid)
	}
	s, machine := &submission{}, config.moduleMachine()
	var buffers [][]byte
	for i, d := range dispatches {
		l, err := m.prepareLaunch(&machine, d)
		if err == nil && given.SubgroupMax > 0 {
			err = machine.AdmitSubgroupSize(l.code)
		}
		if err != nil {
			if fault, ok := errors.AsType[*vm.Fault](err); ok && fault.Kind == vm.LimitExceeded {
				fault.Detail += fmt.Sprintf(" (Limits: %s)", config.Limits.Name)
			}
			return nil, inDispatch(refusal(err), i, len(dispatches))
		}
		s.launches = append(s.launches, l)
		for _, b := range l.buffers {
			buffers = append(buffers, b.data)
		}
	}
	s.bytes = extent(buffers)
	if limit := cmp.Or(config.Limits.MemoryBytes, defaultMemoryBytes); s.bytes > limit {
		return nil, refusal(&vm.Fault{Kind: vm.LimitExceeded, Detail: fmt.Sprintf("the buffers have %d bytes, where the limit is %d", s.bytes, limit)})
	}
	s.given = snapshot(buffers)
	return s, nil
}

func (m *Module) prepareLaunch(machine *vm.Config, d Dispatch) (launch, error) {
	code, err := vm.NewCode(vm.Source{Name: cmp.Or(d.Entry, m.name), File: m.name}, m.checked, d.Entry, d.Overrides)
	if err != nil {
		return launch{}, err
	}
	code.Name = code.Main.Name
	l := launch{code: code, grid: d.Groups}
	switch {
	case d.Groups == [3]int{}:
		return l, code.Invalid("Groups is not set")
	case d.Groups[2] == 0:
		l.grid[1], l.grid[2] = cmp.Or(d.Groups[1], 1), 1
	}
	if err := cmp.Or(machine.Admit(code), machine.AdmitGrid(code, l.grid), checkBindings(code, d.Bindings)); err != nil {
		return l, err
	}
	for _, v := range code.Variables {
		if v.Space != wgsl.Workgroup {
			if err := l.bind(v, d.Bindings, machine.Info.Limits.BindingBytes); err != nil {
				return l, err
			}
		}
	}
	slices.SortFunc(l.buffers, func(a, b buffer) int { return cmp.Or(a.Group-b.Group, a.Binding-b.Binding) })
	return l, nil
}

func checkBindings(code *vm.Code, bindings []Binding) error {
	seen := map[[2]int]bool{}
	for _, b := range bindings {
		switch slot := [2]int{b.group, b.number}; {
		case b.withPointers != nil:
			return code.Invalid("@group(%d) @binding(%d) is given the Go type %s, which holds pointers", b.group, b.number, b.withPointers)
		case min(b.group, b.number) < 0:
			return code.Invalid("@group(%d) @binding(%d) is negative", b.group, b.number)
		case seen[slot]:
			return code.Invalid("@group(%d) @binding(%d) is bound twice", b.group, b.number)
		default:
			seen[slot] = true
		}
	}
	return nil
}

func (l *launch) bind(v *wgsl.Variable, bindings []Binding, maxBytes int64) error {
	i := slices.IndexFunc(bindings, func(b Binding) bool { return b.group == v.Group && b.number == v.Binding })
	if i < 0 {
		return l.code.Misbound(v, vm.InvalidDispatch, "is missing")
	}
	data := bindings[i].data
	switch maxBytes = min(maxBytes, largeBinding); {
	case int64(len(data)) > maxBytes:
		return l.code.Misbound(v, vm.LimitExceeded, "has %d bytes, where the limit is %d", len(data), maxBytes)
	case v.Space == wgsl.Uniform && v.Type.Size > maxUniformBytes:
		return l.code.Misbound(v, vm.LimitExceeded, "needs %d bytes, where the limit of a uniform buffer is %d", v.Type.Size, maxUniformBytes)
	}
	for _, other := range l.buffers {
		if (v.Writable || other.Writable) && job.Overlap(data, other.data) {
			return l.code.Misbound(v, vm.InvalidDispatch, "shares memory with that of %s, and one of them is writable", other.Name)
		}
	}
	l.buffers = append(l.buffers, buffer{v, data})
	return l.code.AdmitBinding(v, len(data))
}

// outputs yields the writable buffers of each dispatch.
func (s *submission) outputs(yield func(*launch, buffer) bool) {
	for i, l := range s.launches {
		for _, b := range l.buffers {
			if b.Writable && !yield(&s.launches[i], b) {
				return
			}
		}
	}
}

// publish copies what kernels may write to the caller's slices.
func (s *submission) publish(m memory) {
	for _, b := range s.outputs {
		copy(b.data, m.of(b.data))
	}
}

// An outcome is how one run ended.
type outcome struct {
	memory
	err    error
	doubts []*Fault
}

func (o outcome) same(other outcome) bool {
	if o.err != nil || other.err != nil {
		return fmt.Sprint(o.err) == fmt.Sprint(other.err)
	}
	return o.equal(other.memory)
}

// run leaves the caller's slices alone. It is safe for concurrent use.
//
// A shuffle from an inactive lane is legal, and gives any value. So after one, the
// run is repeated with another value, and it is a fault only if the outcome changes.
func (s *submission) run(ctx context.Context, config Config) (memory, error) {
	first := s.attempt(ctx, config)
	matters := func(doubts ...*Fault) bool { return len(doubts) > 0 && !first.same(s.attempt(ctx, config, doubts...)) }
	if !matters(first.doubts...) {
		return first.memory, first.err
	}
	blamed := first.doubts[0]
	if len(first.doubts) > 1 {
		blamed = first.doubts[max(0, slices.IndexFunc(first.doubts, func(doubt *Fault) bool { return matters(doubt) }))]
	}
	blamed.Detail += "; its value is indeterminate, and the result depends on it"
	return nil, cmp.Or[error](ctx.Err(), blamed)
}

// attempt has the shuffles of those doubts give zero.
func (s *submission) attempt(ctx context.Context, config Config, zeroed ...*Fault) outcome {
	machine := config.moduleMachine()
	for _, doubt := range zeroed {
		machine.Zeroed = append(machine.Zeroed, doubt.Sites[0].Line)
	}
	device, o := vm.New(machine), outcome{memory: s.given.clone()}
	for i, l := range s.launches {
		data := map[*wgsl.Variable][]byte{}
		for _, b := range l.buffers {
			data[b.Variable] = o.of(b.data)
		}
		o.err = inDispatch(config.explain(device.Execute(ctx, l.code, l.grid, data)), i, len(s.launches))
		for _, doubt := range device.Doubts[len(o.doubts):] {
			fault := config.fault(doubt)
			fault.dispatch = ordinal(i, len(s.launches))
			o.doubts = append(o.doubts, fault)
		}
		if o.err != nil {
			break
		}
	}
	return o
}

// inDispatch tells a fault which of n dispatches it is in.
func inDispatch(err error, i, n int) error {
	if fault, ok := errors.AsType[*Fault](err); ok {
		fault.dispatch = ordinal(i, n)
	}
	return err
}

func ordinal(i, n int) string {
	if n == 1 {
		return ""
	}
	return fmt.Sprintf(" (dispatch %d of %d)", i+1, n)
}
