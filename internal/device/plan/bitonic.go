package plan

import "github.com/lanesort/lanesort/internal/device/kernels"

// bitonicSort plans a bitonic network that spans tiles. It sorts indices, since
// it needs them to break ties, and then puts keys and values in their order.
func (b *builder) bitonicSort(s sorting, block kernels.Block) {
	byIndex := s.byIndex()
	movesData := !s.elements.Indices
	if movesData {
		byIndex.data.values = b.buffer(Scratch, b.shape.N)
	}
	if movesData || s.elements.Numbered {
		b.number(byIndex.data.values)
	}
	b.bitonicNetwork(byIndex, block)
	if movesData {
		spare := b.buffer(Scratch, max(b.words(s.data.keys), b.words(s.data.values)))
		b.permute(s.data.keys, byIndex.data.values, spare)
		b.permute(s.data.values, byIndex.data.values, spare)
	}
}

// byIndex is s as a network that spans tiles sorts it.
func (s sorting) byIndex() sorting {
	s.elements = kernels.Elements{Key: s.elements.Key, LongKeys: s.elements.LongKeys, Reading: s.elements.Reading, ValueWords: 1, Indices: true, Indirect: true}
	return s
}

func (b *builder) bitonicNetwork(s sorting, block kernels.Block) {
	tile, spare := block.Tile(), b.spareFor(s, 1)
	at := stage{from: s.data, to: s.data}
	b.sortTiles(s, block, at, spare, b.tiling(s.slices, block, func(int) bool { return true }))

	// Finishing a merge that a slice is too short for leaves it as it is.
	longTiles := b.tiling(s.slices, block, func(doublings int) bool { return doublings > 0 })
	grid := b.describeTiles(s.slices, tile, tile)
	for level, groups := range grid.groups {
		run := tile << level
		for distance := run; distance >= tile; distance /= 2 {
			b.dispatch(kernels.BitonicStep{Sort: s.kernel(block)}.With(kernels.BitonicStepArgs{
				SortParams: b.sortParams(s, at), LastRun: run, Distance: distance,
				KeysIn: s.data.keys, ValuesIn: s.data.values, CountIn: s.slices.lengths, Descriptors: grid.table,
			}), groups)
		}
		at.last, at.mergeSize = level == len(grid.groups)-1, 2*run
		b.sortTiles(s, block, at, spare, longTiles)
	}
}
