package plan

import (
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/kernels"
)

const moveWordsPerGroup = kernels.MoveWorkgroupSize * kernels.MoveWordsPerThread

// A Place is a word of a buffer.
type Place struct {
	Buffer BufferID
	Offset int
}

// fill writes first, first+step, ... to count words.
func (b *builder) fill(to Place, count, first, step int) {
	groups := min(ceilDiv(count, moveWordsPerGroup), b.info.Limits.DispatchGroups)
	b.dispatch(b.step(kernels.Fill{}, []BufferID{to.Buffer}, count, to.Offset, first, step), groups)
}

// copyWords copies between two different buffers.
func (b *builder) copyWords(to, from Place, count int) {
	step := b.step(kernels.Copy{}, []BufferID{from.Buffer, to.Buffer}, count, from.Offset, to.Offset)
	b.dispatch(step, ceilDiv(count, moveWordsPerGroup))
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
