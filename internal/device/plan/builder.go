package plan

import (
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// A builder collects the buffers and steps of one Plan.
type builder struct {
	Plan
	shape  Shape
	info   device.Info
	wanted job.Tuning // the caller's, with its zero fields
	count  BufferID   // None unless the shape has CountOnDevice
}

func (b *builder) buffer(role Role, words int) BufferID {
	if words == 0 {
		return None
	}
	b.Buffers = append(b.Buffers, Buffer{Role: role, Words: words})
	return BufferID(len(b.Buffers) - 1)
}

func (b *builder) table(data []uint32) BufferID {
	id := b.buffer(Table, len(data))
	if id != None {
		b.Buffers[id].Data = data
	}
	return id
}

func (b *builder) keyFormat() kernels.KeyFormat {
	return kernels.KeyFormat{Words: b.shape.KeyWords, Float: b.shape.Order.Kind == job.Float}
}

// step describes a kernel's bindings and own parameters, in the order of its
// source, ready for dispatch.
func (b *builder) step(kernel kernels.Variant, bindings []BufferID, own ...int) Step {
	step := Step{Kernel: kernel, Params: kernels.Params(b.shape.Order, b.shape.KeyWords, own...)}
	for i := range step.Bindings {
		step.Bindings[i] = None
	}
	copy(step.Bindings[:], bindings)
	return step
}

// dispatch runs step on that many workgroups, split at the device's limit. A
// gated step finds its parts' dispatches one after another at the gate.
func (b *builder) dispatch(step Step, groups int) {
	limit := b.info.Limits.DispatchGroups
	for first := 0; first < groups; first += limit {
		step.Params[kernels.FirstGroupParam] = uint32(first)
		step.Groups = min(limit, groups-first)
		b.Steps = append(b.Steps, step)
		if step.Gate.Used {
			step.Gate.Offset += gateWords
		}
	}
}

// gateWords is the size of an indirect dispatch.
const gateWords = 3

// dispatchParts returns how many steps dispatch makes of that many workgroups.
func (b *builder) dispatchParts(groups int) int {
	return ceilDiv(groups, b.info.Limits.DispatchGroups)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
