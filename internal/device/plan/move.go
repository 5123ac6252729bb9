package plan

import (
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
)

const mostPlainThreads = 256

// fills and copies hold those kernels by workgroup size. Making a Variant
// allocates, which a resident sort must not.
var fills, copies = func() (fills, copies [mostPlainThreads + 1]kernels.Variant) {
	for threads := 1; threads <= mostPlainThreads; threads *= 2 {
		fills[threads], copies[threads] = kernels.Fill{WorkgroupSize: threads}, kernels.Copy{WorkgroupSize: threads}
	}
	return fills, copies
}()

// plainThreads sizes the kernels that have no tile to tune.
func (b *builder) plainThreads() int {
	return floorPowerOfTwo(min(mostPlainThreads, b.info.Limits.WorkgroupSize))
}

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
	b.dispatch(b.step(fills[b.plainThreads()], []BufferID{to.Buffer}, count, to.Offset, first, step), groups)
}

// copyWords copies between two different buffers.
func (b *builder) copyWords(to, from Place, count int) {
	step := b.step(copies[b.plainThreads()], []BufferID{from.Buffer, to.Buffer}, count, from.Offset, to.Offset)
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
