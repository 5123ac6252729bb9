package plan

import (
	"slices"

	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// mostLimbs bounds the keys that take a radix sort, which queues its steps for every limb.
const mostLimbs = 8

func (b *builder) reading() kernels.Reading {
	return kernels.Reading{BigEndian: b.shape.BigEndian, Reversed: b.shape.BigEndian && b.shape.Order.Descending}
}

// longSort plans OpSort and OpPerm for keys of more than two words.
func (b *builder) longSort(data arrays) error {
	if b.shape.Op == job.OpSort {
		return b.sortThroughIndices(data.keys)
	}
	// A limb is two words of a key.
	pairs := Shape{Op: job.OpSort, N: b.shape.N, KeyWords: 2, ValueWords: 1, Layout: b.shape.Layout, LowMemory: b.shape.LowMemory}
	if b.radixAlgorithm(pairs) == 0 || b.shape.KeyWords > 2*mostLimbs {
		return b.comparisonSort(data)
	}
	return b.sortByLimbs(data, pairs)
}

func (b *builder) sortThroughIndices(keys BufferID) error {
	perm, indices := b.shape, b.buffer(Scratch, b.shape.N)
	perm.Op, perm.ValueWords, b.flatIndices = job.OpPerm, 1, true
	if err := b.as(perm, func() error { return b.longSort(arrays{keys, indices}) }); err != nil {
		return err
	}
	b.permute(keys, indices, b.buffer(Scratch, b.words(keys)))
	return nil
}

// sortByLimbs sorts the keys' leading limbs, with their indices, and orders what ties. Where
// that is too much, it sorts by every limb, from the least significant. Those steps are always
// queued, but their count is zero unless the device finds that it needs them.
func (b *builder) sortByLimbs(data arrays, pairs Shape) error {
	n, words := b.shape.N, b.shape.KeyWords
	limbs, unfinished := arrays{b.buffer(Scratch, 2*n), b.buffer(Scratch, n)}, b.buffer(Scratch, 1)
	b.fill(Place{Buffer: unfinished}, 1, 0, 0)
	defer func(count BufferID) { b.count = count }(b.count)
	if b.count == None {
		b.count = b.buffer(Scratch, 1)
		b.fill(Place{Buffer: b.count}, 1, n, 0)
	}
	kernel := kernels.LongLimbs{PlainSize: b.plainSize(), Reading: b.reading()}
	takeLimb := func(word int, numbers bool) {
		b.eachBatch(kernel.With(kernels.LongLimbsArgs{
			CountParams: b.countParams(), CountBuffer: b.count, KeyWords: words, Word: word, Numbers: numbers,
			KeysIn: data.keys, Indices: limbs.values, Limbs: limbs.keys,
		}), n)
	}

	takeLimb(words-2, true)
	first := len(b.Steps)
	if err := b.as(pairs, func() error { return b.sort(limbs) }); err != nil {
		return err
	}
	again := rebound(b.Steps[first:], b.count, unfinished)
	b.eachBatch(kernels.LongTies(kernel).With(kernels.LongTiesArgs{
		CountParams: b.countParams(), CountBuffer: b.count, KeyWords: words,
		KeysIn: data.keys, Limbs: limbs.keys, IndicesIn: limbs.values, IndicesOut: data.values, Unfinished: unfinished,
	}), n)

	b.count = unfinished
	for word := 0; word < words; word += 2 {
		takeLimb(min(word, words-2), word == 0)
		b.Steps = append(b.Steps, again...)
	}
	b.gather(data.values, limbs.values, None, 1)
	return nil
}

// rebound returns a copy of steps that binds one buffer in place of another.
func rebound(steps []Step, old, replacement BufferID) []Step {
	steps = slices.Clone(steps)
	for i := range steps {
		for binding, id := range steps[i].Bindings {
			if id == old {
				steps[i].Bindings[binding] = replacement
			}
		}
	}
	return steps
}
