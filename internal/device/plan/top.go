package plan

import (
	"math"

	"github.com/lanesort/lanesort/internal/device/kernels"
)

const (
	// With smaller heats, the two sorts of a selection cost more than one of all the keys.
	smallestHeat = 4
	// One thread reads a whole heat, so larger ones would leave a device idle.
	largestHeat = 256
)

// topK selects by a tournament. It deals each slice out to heats, sorts the
// heats' champions, and then sorts the members of the k best heats. With heats
// of √(length/k) keys, each sort has √(length·k) indices, whatever the data.
func (b *builder) topK(data arrays) error {
	keys, k := b.slicing(), b.shape.K
	if k == 0 {
		return nil
	}
	step := func(kernel kernels.Variant, from, to BufferID, outputs int, own ...int) {
		params := append([]int{keys.longest, keys.stride, keys.count * outputs, k}, own...)
		b.eachThread(b.step(kernel, []BufferID{from, to}, params...), keys.count*outputs)
	}
	indices := func(slices slicing) sorting {
		s := sorting{slices: slices, elements: b.elements(), idle: data.values}
		s.data = arrays{data.keys, b.buffer(Scratch, slices.count*slices.longest)}
		return s
	}

	var final sorting
	if heatSize := min(int(math.Sqrt(float64(keys.longest/k))), largestHeat); heatSize < smallestHeat {
		final = indices(keys)
		final.elements.Numbered = true
	} else {
		heats := keys.longest / heatSize
		champions := indices(denseSlices(keys.count, heats))
		final = indices(denseSlices(keys.count, k*heatSize+keys.longest%heatSize))
		champions.elements.Indirect, final.elements.Indirect = true, true

		step(kernels.TopChampions{Key: b.keyFormat(), WorkgroupSize: b.loneThreads()}, data.keys, champions.data.values, heats, heats, heatSize)
		if err := b.sortSlices(champions); err != nil {
			return err
		}
		step(kernels.TopFinalists{WorkgroupSize: b.loneThreads()}, champions.data.values, final.data.values, final.slices.longest, heats, heatSize)
	}
	if err := b.sortSlices(final); err != nil {
		return err
	}
	step(kernels.TopWinners{WorkgroupSize: b.loneThreads()}, final.data.values, data.values, k, final.slices.longest, final.slices.stride)
	return nil
}
