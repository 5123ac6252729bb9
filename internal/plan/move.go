package plan

import (
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/kernels"
)

// plainThreads sizes the kernels that have no tile to tune.
func (b *builder) plainThreads() int { return floorPowerOfTwo(min(256, b.info.Limits.WorkgroupSize)) }

func (b *builder) moveGroups(words int) int {
	return ceilDiv(words, b.plainThreads()*kernels.MoveWordsPerThread)
}

// A Place is a word of a buffer.
type Place struct {
	Buffer BufferID
	Offset int
}

// fill writes first, first+step, ... to count words.
func (b *builder) fill(to Place, count, first, step int) {
	groups := min(b.moveGroups(count), b.info.Limits.DispatchGroups)
	b.dispatch(b.step(kernels.Fill{WorkgroupSize: b.plainThreads()}, []BufferID{to.Buffer}, count, to.Offset, first, step), groups)
}

// copyWords copies between two different buffers.
func (b *builder) copyWords(to, from Place, count int) {
	step := b.step(kernels.Copy{WorkgroupSize: b.plainThreads()}, []BufferID{from.Buffer, to.Buffer}, count, from.Offset, to.Offset)
	b.dispatch(step, b.moveGroups(count))
}

// AppendCopy appends the steps that copy count words between two buffers.
func AppendCopy(steps []Step, info device.Info, to, from Place, count int) []Step {
	b := builder{Plan: Plan{Steps: steps}, info: info}
	b.copyWords(to, from, count)
	return b.Steps
}

// AppendStore appends the step that sets one word.
func AppendStore(steps []Step, info device.Info, to Place, value int) []Step {
	b := builder{Plan: Plan{Steps: steps}, info: info}
	b.fill(to, 1, value, 0)
	return b.Steps
}
