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
	s := sorting{slices: b.slicing(), elements: b.elements(), data: data}
	if s.elements.Indices {
		s.elements.Numbered = true
		s.axisPositions = b.shape.Layout.Length > 0 && !b.flatIndices
		if s.slices.kind == kernels.Ragged {
			// Tiles pass over keys that have no other to be compared with.
			b.number(data.values)
		}
	}
	return b.sortSlices(s)
}

// elements describes the shape's keys and values.
func (b *builder) elements() kernels.Elements {
	e := kernels.Elements{Comparator: b.shape.Comparator, ValueWords: b.shape.ValueWords, Indices: b.shape.Op.Describe().Indices}
	if e.ByComparator() {
		e.Reading.Reversed, e.Indirect = b.shape.Order.Descending, e.Indices
		return e
	}
	if e.Key, e.Reading = b.keyFormat(), b.reading(); e.Indices {
		e.Key = b.inputFormat()
	}
	e.Key.Words = min(e.Key.Words, 2)
	e.LongKeys = b.shape.KeyWords > 2
	e.Indirect = e.Indices && (e.LongKeys || b.shape.LowMemory)
	e.PartialKeys = !e.Indices && b.shape.Order.SkipLow+b.shape.Order.SkipHigh > 0
	return e
}

func (b *builder) comparisonAlgorithm(e kernels.Elements) job.Algorithm {
	if b.wanted.Algorithm == job.Bitonic && !e.ByComparator() { // the network needs items that never tie
		return job.Bitonic
	}
	return job.Merge
}

// sortSlices plans s with the algorithm and the block that suit it.
func (b *builder) sortSlices(s sorting) error {
	algorithm := b.comparisonAlgorithm(s.elements)
	block, err := b.chooseBlock(algorithm, s)
	if algorithm == job.Bitonic && (err != nil || s.slices.longest > block.Tile()) {
		block, err = b.chooseBlock(algorithm, s.byIndex()) // indices take room too
	}
	if err != nil {
		return err
	}
	if err := b.checkKeyWords(block); err != nil && !s.elements.ByComparator() {
		return err
	}
	b.Tuning = job.Tuning{Algorithm: algorithm, BlockSize: block.Size, KeysPerThread: block.KeysPerThread}
	switch {
	case s.slices.longest <= block.Tile():
		b.sortShort(s, block)
	case algorithm == job.Bitonic:
		b.bitonicSort(s, block)
	default:
		b.mergeSort(s, block)
	}
	return nil
}

// A stage is what differs between the steps of one sorting.
type stage struct {
	from, to  arrays
	last      bool
	dropKeys  bool // to.keys is a placeholder, or nothing will read it
	mergeSize int  // of the one bitonic merge to finish
}

func (b *builder) sortParams(s sorting, at stage) kernels.SortParams {
	return kernels.SortParams{
		Length: s.slices.longest, Stride: s.slices.stride, Slices: s.slices.count, KeyWords: b.shape.KeyWords,
		KeepKeys: !at.dropKeys, AxisPositions: at.last && s.axisPositions,
	}
}

// sortTiles dispatches the algorithm's tile kernel. It sorts in place if at.to is
// at.from, and then binds spare where it would otherwise write.
func (b *builder) sortTiles(s sorting, block kernels.Block, at stage, spare arrays, grid tiling) {
	inPlace := at.to == at.from && !s.elements.Numbered
	if inPlace {
		at.to = spare
	}
	args := kernels.MergeTileArgs{
		SortParams: b.sortParams(s, at),
		TileParams: kernels.TileParams{SlicesPerTile: grid.slicesPerTile, InPlace: inPlace, MergeSize: at.mergeSize},
		KeysIn:     at.from.keys, ValuesIn: at.from.values, KeysOut: at.to.keys, ValuesOut: at.to.values,
		CountIn: s.slices.lengths, Tiles: grid.tiles, Pieces: grid.pieces,
	}
	if b.Tuning.Algorithm == job.Bitonic {
		b.dispatch(kernels.BitonicTile{Sort: s.kernel(block)}.With(kernels.BitonicTileArgs(args)), grid.groups)
	} else {
		b.dispatchIndirect(kernels.MergeTile{Sort: s.kernel(block)}.With(args), grid.groups, grid.arguments)
	}
}

// sortShort plans a sorting whose slices all fit in a tile.
func (b *builder) sortShort(s sorting, block kernels.Block) {
	var spare arrays
	if s.elements.Numbered {
		s.elements.Indirect = true // no later step wants the keys
	} else {
		spare = b.spareFor(s, 1)
	}
	grid := b.tiling(s.slices, block, func(int) bool { return true })
	b.sortTiles(s, block, stage{from: s.data, to: s.data, last: true}, spare, grid)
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
		spare.keys = b.buffer(Scratch, n*s.elements.KeyWords())
	}
	return spare
}
