package plan

import (
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// A sorting is one sort by comparison: a whole job, or a stage of top-k.
type sorting struct {
	slices   slicing
	elements kernels.Elements
	// data is the input, and takes the result. Keys that are Numbered or
	// Indirect are only read.
	data arrays
	// idle is a buffer that holds nothing yet, and can grow to be the spare for values.
	idle BufferID
	// axisPositions asks for indices along the axis, not flat ones.
	axisPositions bool
}

// comparisonSort plans OpSort and OpPerm for any layout and any width of key.
func (b *builder) comparisonSort(data arrays) error {
	s := sorting{slices: b.slicing(), elements: b.elements(), data: data, idle: None}
	if b.shape.Op == job.OpPerm {
		s.elements.Numbered = true
		s.axisPositions = !b.shape.Layout.Whole() && s.slices.kind != kernels.Ragged
		if s.slices.kind == kernels.Ragged {
			// Tiles pass over keys that have no other to be compared with.
			b.fill(Place{Buffer: data.values}, b.shape.N, 0, 1)
		}
	}
	return b.sortSlices(s)
}

// elements describes the shape's keys and values.
func (b *builder) elements() kernels.Elements {
	e := kernels.Elements{Key: b.keyFormat(), ValueWords: b.shape.ValueWords}
	e.Key.Words = min(e.Key.Words, 2)
	e.LongKeys = b.shape.KeyWords > 2
	e.Indices = b.shape.Op != job.OpSort
	e.Indirect = e.Indices && (e.LongKeys || b.shape.LowMemory)
	e.PartialKeys = !e.Indices && b.shape.Order.SkipLow+b.shape.Order.SkipHigh > 0
	return e
}

// sortSlices plans s with the algorithm and the block that suit it.
func (b *builder) sortSlices(s sorting) error {
	algorithm := job.Merge
	if b.wanted.Algorithm == job.Bitonic {
		algorithm = job.Bitonic
	}
	block, err := b.chooseBlock(algorithm, s)
	if algorithm == job.Bitonic && (err != nil || s.slices.longest > block.Tile()) {
		block, err = b.chooseBlock(algorithm, s.byIndex()) // indices take room too
	}
	if err != nil {
		return err
	}
	if err := b.checkKeyWords(block); err != nil {
		return err
	}
	b.Tuning = job.Tuning{Algorithm: algorithm, BlockSize: block.Size, KeysPerThread: block.KeysPerThread}
	if algorithm == job.Bitonic {
		b.bitonicSort(s, block)
	} else {
		b.mergeSort(s, block)
	}
	return nil
}

// A stage is what differs between the steps of one sorting.
type stage struct {
	from, to arrays
	last     bool
	dropKeys bool // to.keys is a placeholder, or nothing will read it
}

// sortStep lays out sort_params.wgsl and the bindings of staging.wgsl.
func (b *builder) sortStep(kernel kernels.Variant, s sorting, at stage, tables [2]BufferID, own ...int) Step {
	bindings := []BufferID{at.from.keys, at.from.values, at.to.keys, at.to.values, tables[0], tables[1]}
	params := []int{
		s.slices.longest, s.slices.stride, s.slices.count, b.shape.KeyWords,
		oneIf(!at.dropKeys), oneIf(at.last && s.axisPositions),
	}
	return b.step(kernel, bindings, append(params, own...)...)
}

// sortTiles dispatches a tile kernel. It sorts in place if at.to is at.from, and
// then binds spare where it would otherwise write.
func (b *builder) sortTiles(kernel kernels.Variant, s sorting, at stage, spare arrays, grid tiling, own ...int) {
	inPlace := at.to == at.from && !s.elements.Numbered
	if inPlace {
		at.to = spare
	}
	params := append([]int{grid.slicesPerTile, oneIf(inPlace)}, own...)
	b.dispatch(b.sortStep(kernel, s, at, [2]BufferID{grid.tiles, grid.pieces}, params...), grid.groups)
}

// sortShort plans a sorting whose slices all fit in a tile.
func (b *builder) sortShort(s sorting, block kernels.Block, kernel func(kernels.Sort) kernels.Variant) {
	var spare arrays
	if s.elements.Numbered {
		s.elements.Indirect = true // no later step wants the keys
	} else {
		spare = b.spareFor(s, 1)
	}
	grid := b.tiling(s.slices, block, func(int) bool { return true })
	b.sortTiles(kernel(s.kernel(block)), s, stage{from: s.data, to: s.data, last: true}, spare, grid)
}

func (s sorting) kernel(block kernels.Block) kernels.Sort {
	return kernels.Sort{Elements: s.elements, Slicing: s.slices.kind, Block: block}
}

// spareFor returns scratch for n of the elements that s moves. One element
// serves as a placeholder for a binding that a step has but does not write.
func (b *builder) spareFor(s sorting, n int) arrays {
	spare := arrays{s.data.keys, s.idle}
	if words := n * s.elements.ValueWords; s.idle == None {
		spare.values = b.buffer(Scratch, words)
	} else {
		b.Buffers[s.idle].Words = max(b.words(s.idle), words)
	}
	if !s.elements.Indirect {
		spare.keys = b.buffer(Scratch, n*s.elements.Key.Words)
	}
	return spare
}

// eachThread dispatches a kernel whose threads work alone.
func (b *builder) eachThread(step Step, threads int) {
	b.dispatch(step, ceilDiv(threads, b.loneThreads()))
}

// loneThreads is the size of a workgroup whose threads work alone.
func (b *builder) loneThreads() int { return min(128, b.info.Limits.WorkgroupSize) }

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
