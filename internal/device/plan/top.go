package plan

import (
	"math"

	"github.com/lanesort/lanesort/internal/device/kernels"
)

const (
	// With smaller groups, the two sorts of a selection cost more than one of all the keys.
	smallestGroup = 4
	// One thread reads a whole group, so larger ones would leave a device idle.
	largestGroup = 256
)

// topK deals each slice out to groups, sorts the groups' minima, and then sorts the
// members of the first k groups. With groups of √(length/k) keys, each sort has
// √(length·k) indices, whatever the data.
func (b *builder) topK(data arrays) error {
	keys, k, size := b.slicing(), b.shape.K, b.loneSize()
	if k == 0 {
		return nil
	}
	indices := func(slices slicing) sorting {
		s := sorting{slices: slices, elements: b.elements(), idle: data.values}
		s.data = arrays{data.keys, b.buffer(Scratch, slices.count*slices.longest)}
		return s
	}
	params := kernels.TopParams{Length: keys.longest, Stride: keys.stride, Slices: keys.count, K: k}

	var candidates sorting
	if groupSize := min(int(math.Sqrt(float64(keys.longest/k))), largestGroup); groupSize < smallestGroup {
		candidates = indices(keys)
		candidates.elements.Numbered = true
	} else {
		params.Groups, params.GroupSize = keys.longest/groupSize, groupSize
		minima := indices(denseSlices(keys.count, params.Groups))
		candidates = indices(denseSlices(keys.count, k*groupSize+keys.longest%groupSize))
		minima.elements.Indirect, candidates.elements.Indirect = true, true

		b.eachThread(kernels.TopMinima{PlainSize: size, Key: b.keyFormat()}.With(kernels.TopMinimaArgs{
			TopParams: params, KeysIn: data.keys, Minima: minima.data.values,
		}), b.words(minima.data.values))
		if err := b.sortSlices(minima); err != nil {
			return err
		}
		b.eachThread(kernels.TopCandidates{PlainSize: size}.With(kernels.TopCandidatesArgs{
			TopParams: params, Minima: minima.data.values, Candidates: candidates.data.values,
		}), b.words(candidates.data.values))
	}
	if err := b.sortSlices(candidates); err != nil {
		return err
	}
	b.eachThread(kernels.TopResults{PlainSize: size}.With(kernels.TopResultsArgs{
		TopParams: params, Sorted: candidates.data.values, Results: data.values,
		SortedLength: candidates.slices.longest, SortedStride: candidates.slices.stride,
	}), keys.count*k)
	return nil
}
