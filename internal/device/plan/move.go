package plan

import (
	"cmp"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
)

func (b *builder) moveGroups(words int) int {
	return ceilDiv(words, b.plainSize().Threads()*kernels.CopyWordsPerThread)
}

// fill writes first, first+step, ... to count words.
func (b *builder) fill(to Place, count, first, step int) {
	groups := min(b.moveGroups(count), b.info.Limits.DispatchGroups)
	b.dispatch(kernels.Fill{PlainSize: b.plainSize()}.With(kernels.FillArgs{
		Words: to.Buffer, Offset: to.Offset, Count: count, First: first, Step: step, Threads: groups * b.plainSize().Threads(),
	}), groups)
}

// copyWords copies between two different buffers.
func (b *builder) copyWords(to, from Place, count int) {
	b.dispatch(kernels.Copy{PlainSize: b.plainSize()}.With(kernels.CopyArgs{
		WordsIn: from.Buffer, SourceOffset: from.Offset, WordsOut: to.Buffer, TargetOffset: to.Offset, Count: count,
	}), b.moveGroups(count))
}

// number gives each of the keys its own index.
func (b *builder) number(indices BufferID) {
	if b.count == None {
		b.fill(Place{Buffer: indices}, b.shape.N, 0, 1)
		return
	}
	b.eachBatch(kernels.Number{PlainSize: b.plainSize()}.With(kernels.NumberArgs{
		CountParams: b.countParams(), CountBuffer: b.count, Indices: indices,
	}), b.shape.N)
}

// gather copies an element of that many words for each key: in the order of indices or, with
// None, as they lie.
func (b *builder) gather(to, from, indices BufferID, words int) {
	kernel := kernels.Gather{PlainSize: b.plainSize(), Words: words}
	b.eachBatch(kernel.With(kernels.GatherArgs{
		CountParams: b.countParams(), CountBuffer: b.countOr(from), Indexed: indices != None,
		Indices: cmp.Or(indices, from), ChunksIn: from, ChunksOut: to,
	}), b.shape.N*kernel.Chunks())
}

// permute puts the elements of a buffer, if there is one, in the order of indices.
func (b *builder) permute(elements, indices, spare BufferID) {
	if words := b.words(elements) / b.shape.N; words > 0 {
		b.gather(spare, elements, indices, words)
		b.gather(elements, spare, None, words)
	}
}

// AppendCopy appends the steps that copy count words between two buffers.
func AppendCopy(steps []Step, info device.Info, to, from Place, count int) []Step {
	b := builder{Plan: Plan{Steps: steps}, info: info}
	b.copyWords(to, from, count)
	return b.Steps
}

// AppendCopyHalves is AppendCopy with the count and the offsets in half words.
func AppendCopyHalves(steps []Step, info device.Info, to, from Place, count int) []Step {
	b := builder{Plan: Plan{Steps: steps}, info: info}
	b.eachThread(kernels.CopyHalves{PlainSize: b.loneSize()}.With(kernels.CopyHalvesArgs{
		WordsIn: from.Buffer, SourceOffset: from.Offset, WordsOut: to.Buffer, TargetOffset: to.Offset, Count: count,
	}), ceilDiv(to.Offset%2+count, 2))
	return b.Steps
}

// AppendIota appends the step that writes first, first+1, ... to count words.
func AppendIota(steps []Step, info device.Info, to Place, count, first int) []Step {
	b := builder{Plan: Plan{Steps: steps}, info: info}
	b.fill(to, count, first, 1)
	return b.Steps
}

// AppendStore appends the step that sets one word.
func AppendStore(steps []Step, info device.Info, to Place, value int) []Step {
	b := builder{Plan: Plan{Steps: steps}, info: info}
	b.fill(to, 1, value, 0)
	return b.Steps
}

// AppendClamp appends the step that copies one word between two buffers, or
// limit if that is smaller.
func AppendClamp(steps []Step, info device.Info, to, from Place, limit int) []Step {
	b := builder{Plan: Plan{Steps: steps}, info: info}
	b.dispatch(kernels.Clamp{}.With(kernels.ClampArgs{
		WordsIn: from.Buffer, SourceOffset: from.Offset, WordsOut: to.Buffer, TargetOffset: to.Offset, Limit: limit,
	}), 1)
	return b.Steps
}

// AppendClear appends the step that sets count words to zero.
func AppendClear(steps []Step, info device.Info, to Place, count int) []Step {
	b := builder{Plan: Plan{Steps: steps}, info: info}
	b.fill(to, count, 0, 0)
	return b.Steps
}

// Helpers returns a plan with every kernel of the Append functions, to compile ahead.
func Helpers(info device.Info) *Plan {
	to, from := Place{Buffer: 1}, Place{Buffer: 2}
	steps := AppendStore(nil, info, to, 0)
	steps = AppendCopy(steps, info, to, from, 1)
	steps = AppendCopyHalves(steps, info, to, from, 1)
	steps = AppendClamp(steps, info, to, from, 1)
	return &Plan{Buffers: []Buffer{{}, {Words: 1}, {Words: 1}}, Steps: steps}
}
