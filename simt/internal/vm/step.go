package vm

import (
	"context"
	"sync"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/wgsl"
)

// A shaderKernel is a kernel with the driver's layout of bindings.
type shaderKernel struct {
	*kernel
	layout [device.MaxBindings]device.Access
}

func (k *shaderKernel) Release() { k.device = nil }

// Compile refuses unsupported WGSL, and a shader past the device's limits.
func (d *Device) Compile(shader *device.Shader) (device.Kernel, error) {
	if err := d.attempt("compilation", &d.counters.Compilations, d.config.Fail.Compilation, errInjected); err != nil {
		return nil, err
	}
	code, err := compileShader(shader)
	if err != nil {
		return nil, err
	}
	if err := d.config.Admit(code); err != nil {
		return nil, err
	}
	for _, v := range code.Variables {
		if v.Space != wgsl.Workgroup && !fitsLayout(v, shader) {
			return nil, code.fault(InvalidShader, []Site{code.SourceSite(v.Line)}, "@binding(%d) differs from the shader's layout", v.Binding)
		}
	}
	return &shaderKernel{d.load(code), shader.Bindings}, nil
}

// compiled keeps recent shaders by their text, since tests open many devices for the same few.
var compiled = struct {
	sync.Mutex
	codes map[string]*Code
}{codes: map[string]*Code{}}

const maxCompiled = 128

func compileShader(shader *device.Shader) (*Code, error) {
	source := Source{Name: shader.Name, Origins: shader.Origins}
	compiled.Lock()
	kept := compiled.codes[shader.Source]
	compiled.Unlock()
	if kept != nil {
		code := *kept
		code.Source = source
		return &code, nil
	}

	module, err := wgsl.Compile(shader.Source)
	if err != nil {
		return nil, source.Refusal(err)
	}
	code, err := NewCode(source, module, "main", nil)
	if err != nil {
		return nil, err
	}
	compiled.Lock()
	defer compiled.Unlock()
	if len(compiled.codes) == maxCompiled {
		clear(compiled.codes)
	}
	compiled.codes[shader.Source] = code
	return code, nil
}

func fitsLayout(v *wgsl.Variable, shader *device.Shader) bool {
	switch {
	case v.Group != 0 || v.Binding > device.MaxBindings || (v.Binding == 0) != (v.Space == wgsl.Uniform):
		return false
	case v.Binding == 0:
		return v.Type.Size <= len(device.Params{})*wordBytes
	case v.Writable:
		return shader.Bindings[v.Binding-1] == device.ReadWrite
	default:
		return shader.Bindings[v.Binding-1] == device.Read
	}
}

// Run runs the steps one after another.
func (d *Device) Run(ctx context.Context, steps []device.Step) error {
	for i := range steps {
		if err := d.beginDispatch(ctx); err != nil {
			return err
		}
		run, err := d.prepare(&steps[i])
		if err != nil {
			return err
		}
		run.probe = steps[i].Probe
		if err := run.finish(ctx, steps[i].Params[:]); err != nil {
			return err
		}
	}
	return d.gone
}

// A span is a device.Span that has been resolved.
type span struct {
	*buffer
	start, end int
	writable   bool
}

// prepare checks a step against WebGPU's rules.
func (d *Device) prepare(step *device.Step) (*dispatch, error) {
	k, ok := step.Kernel.(*shaderKernel)
	if !ok || k.device != d {
		return nil, &Fault{Kind: InvalidDispatch, Detail: "the kernel is missing, released or another device's"}
	}
	spans, err := k.resolveBindings(step)
	if err != nil {
		return nil, err
	}
	grid := [3]int{step.Groups, 1, 1}
	if step.Indirect.Buffer != nil {
		if grid[0], err = k.readIndirect(step.Indirect, spans); err != nil {
			return nil, err
		}
	}
	if err := d.config.AdmitGrid(k.Code, grid); err != nil {
		return nil, err
	}

	run := k.newDispatch(grid)
	for _, v := range k.Variables {
		switch v.Space {
		case wgsl.Uniform:
			run.bind(view{Variable: v, words: step.Params[:]}, len(step.Params)*wordBytes)
		case wgsl.Storage:
			s := spans[v.Binding-1]
			bytes := (s.end - s.start) * wordBytes
			if err := k.AdmitBinding(v, bytes); err != nil {
				return nil, err
			}
			run.bind(s.view(v), bytes)
		default:
		}
	}
	return run, nil
}

func (s span) view(v *wgsl.Variable) view {
	bound := view{Variable: v, words: s.words[s.start:s.end], written: s.written[s.start:s.end]}
	if v.Writable && !v.Type.HoldsF16() { // cells are kept, to spare their allocation
		if s.shadow.cells == nil {
			s.shadow.cells = make([]cell, s.size)
		}
		bound.cells = s.shadow.read(&s.device.storageClock)[s.start:s.end]
	}
	return bound
}

func (k *shaderKernel) resolveBindings(step *device.Step) ([]span, error) {
	spans := make([]span, device.MaxBindings)
	for i, given := range step.Bindings {
		if k.layout[i] == device.Unbound {
			continue
		}
		b, err := k.device.resolve(given)
		if err != nil {
			return nil, k.Invalid("@binding(%d): %v", i+1, err)
		}
		if align := k.device.config.Info.Limits.BindingAlign; given.Words == 0 || given.Offset*wordBytes%align != 0 {
			return nil, k.Invalid("@binding(%d) must not be empty, and must start at a multiple of %d bytes", i+1, align)
		}
		s := span{b, given.Offset, given.Offset + given.Words, k.layout[i] == device.ReadWrite}
		for j, other := range spans[:i] {
			overlap := s.start < other.end && other.start < s.end
			if other.buffer == b && (s.writable != other.writable || s.writable && overlap) {
				return nil, k.Invalid("@binding(%d) and @binding(%d) share a buffer that one of them writes", j+1, i+1)
			}
		}
		spans[i] = s
	}
	return spans, nil
}

func (k *shaderKernel) readIndirect(arguments device.Span, bound []span) (groups int, err error) {
	arguments.Words = 3
	b, err := k.device.resolve(arguments)
	if err != nil {
		return 0, k.Invalid("indirect dispatch: %v", err)
	}
	for i, other := range bound {
		if other.buffer == b && other.writable {
			return 0, k.Invalid("@binding(%d) writes the buffer of an indirect dispatch", i+1)
		}
	}
	for _, written := range b.written[arguments.Offset:][:arguments.Words] {
		if !written {
			return 0, k.fault(Uninitialized, nil, "nothing wrote the size of an indirect dispatch")
		}
	}
	x, y, z := b.words[arguments.Offset], b.words[arguments.Offset+1], b.words[arguments.Offset+2]
	if y > 1 || z > 1 {
		return 0, k.Invalid("an indirect dispatch of %d x %d x %d is not a single row", x, y, z)
	}
	return int(x * y * z), nil
}
