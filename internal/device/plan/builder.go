package plan

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// A builder collects the buffers and steps of one Plan.
type builder struct {
	Plan
	shape  Shape
	info   device.Info
	wanted job.Tuning // the caller's, with its zero fields
	count  BufferID   // how many keys there are, if only the device knows
	// flatIndices are wanted even along an axis, since they will only serve to move the keys.
	flatIndices bool
}

func newBuilder(shape Shape, info device.Info, wanted job.Tuning) *builder {
	return &builder{Plan: Plan{Buffers: []Buffer{None: {}}}, shape: shape, info: info, wanted: wanted}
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

// as plans a part of the job that has another shape.
func (b *builder) as(shape Shape, plan func() error) error {
	defer func(whole Shape) { b.shape = whole }(b.shape)
	b.shape = shape
	return plan()
}

// keyFormat is that of the keys in registers and in scratch, where 16-bit ones are widened.
func (b *builder) keyFormat() kernels.KeyFormat {
	return kernels.KeyFormat{Words: b.shape.KeyWords, Float: b.shape.Order.Kind.IsFloat()}
}

// inputFormat is that of the Keys buffer.
func (b *builder) inputFormat() kernels.KeyFormat {
	format := b.keyFormat()
	if b.shape.HalfWords {
		format.Half = kernels.HalfOf(b.shape.Order.Kind)
	}
	return format
}

// order is what the parameters tell every kernel of the keys' order.
func (b *builder) order() keybits.Order {
	switch {
	case b.shape.HalfWords:
		return kernels.Widened(b.shape.Order)
	case b.shape.BigEndian:
		return keybits.Order{} // their direction is in their Reading
	}
	return b.shape.Order
}

// dispatch runs launch on that many workgroups, split at the device's limit.
func (b *builder) dispatch(launch kernels.Launch, groups int) {
	b.dispatchIndirect(launch, groups, Place{})
}

// dispatchIndirect queues launch for at most that many workgroups. The indirect
// arguments of its parts lie one after another.
func (b *builder) dispatchIndirect(launch kernels.Launch, groups int, arguments Place) {
	launch.SetOrder(b.order(), b.shape.KeyWords)
	limit := b.info.Limits.DispatchGroups
	for first := 0; first < groups; first += limit {
		launch.Params[kernels.FirstGroupParam] = uint32(first)
		b.Steps = append(b.Steps, Step{launch, min(limit, groups-first), arguments})
		arguments.Offset += IndirectWords
	}
}

// eachThread dispatches a kernel whose threads work alone, in workgroups of loneSize.
func (b *builder) eachThread(launch kernels.Launch, threads int) {
	b.dispatch(launch, ceilDiv(threads, b.loneSize().Threads()))
}

// eachBatch dispatches a kernel of batch.wgsl, in workgroups of plainSize.
func (b *builder) eachBatch(launch kernels.Launch, elements int) {
	b.dispatch(launch, b.batchGroups(elements))
}

func (b *builder) batchGroups(elements int) int {
	return ceilDiv(elements, b.plainSize().Threads()*kernels.Batch)
}

// plainSize sizes the kernels that have no tile to tune.
func (b *builder) plainSize() kernels.PlainSize {
	return kernels.PlainSize(bits.Len(uint(min(256, b.info.Limits.WorkgroupSize))) - 1)
}

// loneSize is for kernels that give each thread one element.
func (b *builder) loneSize() kernels.PlainSize { return min(b.plainSize(), 7) }

// dispatchParts returns how many steps dispatch makes of that many workgroups.
func (b *builder) dispatchParts(groups int) int {
	return ceilDiv(groups, b.info.Limits.DispatchGroups)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
