package plan

import (
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
)

// AppendClamp appends the step that copies one word between two buffers, or
// limit if that is smaller.
func AppendClamp(steps []Step, info device.Info, to, from Place, limit int) []Step {
	b := builder{Plan: Plan{Steps: steps}, info: info}
	b.dispatch(b.step(kernels.Clamp{}, []BufferID{from.Buffer, to.Buffer}, from.Offset, to.Offset, limit), 1)
	return b.Steps
}

// AppendClear appends the step that sets count words to zero.
func AppendClear(steps []Step, info device.Info, to Place, count int) []Step {
	b := builder{Plan: Plan{Steps: steps}, info: info}
	b.fill(to, count, 0, 0)
	return b.Steps
}

// ResidentKernels returns the kernels of the Append functions, to compile ahead.
func ResidentKernels(info device.Info) []kernels.Variant {
	threads := (&builder{info: info}).plainThreads()
	return []kernels.Variant{fills[threads], copies[threads], kernels.Clamp{}}
}
