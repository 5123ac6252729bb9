package vm

import (
	"errors"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/simt/internal/wgsl"
)

// A kernel is a compiled shader, loaded on one device.
type kernel struct {
	*code
	device *Device // nil once released
	shader *device.Shader
	lanes  layout
	shared []uint32 // the shared registers, each as wide as a subgroup
}

func (k *kernel) Release() { k.device = nil }

// Compile refuses unsupported WGSL, and a shader past the device's limits.
func (d *Device) Compile(shader *device.Shader) (device.Kernel, error) {
	if err := d.attempt("compilation", &d.counters.Compilations, d.config.Fail.Compilation, errInjected); err != nil {
		return nil, err
	}
	code, err := compile(shader.Source)
	if refusal, ok := errors.AsType[*wgsl.Error](err); ok {
		return nil, invalidShader(shader, refusal.Line, "%s", refusal.Message)
	}
	if err := d.admit(shader, code.Program); err != nil {
		return nil, err
	}
	k := &kernel{code: code, device: d, shader: shader, lanes: newLayout(d.config, code.WorkgroupSize)}
	k.shared = make([]uint32, len(code.Shared)*d.config.Width)
	for i, word := range code.Shared {
		k.share(i, word)
	}
	return k, nil
}

func (k *kernel) share(index int, word uint32) {
	fill(k.shared[index*k.lanes.width:][:k.lanes.width], word)
}

func invalidShader(shader *device.Shader, line int, format string, args ...any) error {
	return newFault(shader, InvalidShader, []Site{sourceSite(shader, line)}, format, args...)
}

func (d *Device) admit(shader *device.Shader, program *wgsl.Program) error {
	limits := d.config.Info.Limits
	if program.WorkgroupSize > limits.WorkgroupSize {
		return newFault(shader, LimitExceeded, nil, "a workgroup of %d invocations, where the limit is %d",
			program.WorkgroupSize, limits.WorkgroupSize)
	}
	if bytes := program.WorkgroupWords * wordBytes; bytes > limits.WorkgroupBytes {
		return newFault(shader, LimitExceeded, nil, "%d bytes of workgroup memory, where the limit is %d",
			bytes, limits.WorkgroupBytes)
	}
	if program.SubgroupLine > 0 && d.config.Quirk == NoSubgroups {
		return invalidShader(shader, program.SubgroupLine, "the device has no subgroups")
	}
	for _, binding := range program.Bindings {
		declared := device.Read
		if binding.Writable {
			declared = device.ReadWrite
		}
		if binding.MinWords > 0 && shader.Bindings[binding.Number-1] != declared {
			return invalidShader(shader, binding.Line, "@binding(%d) differs from the shader's layout", binding.Number)
		}
	}
	return nil
}
