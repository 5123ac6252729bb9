package plan

import "github.com/lanesort/lanesort/internal/kernels"

// mergeSort sorts tiles, and then merges runs in pairs, from one pair of buffers
// to the other. Every slice has its last pass at the same step, which writes
// home. So a slice that needs an odd number starts from spare, its tiles are
// sorted into spare, and nothing is ever copied back.
func (b *builder) mergeSort(s sorting, block kernels.Block) error {
	passes := doublings(s.slices.longest, block.Tile())
	if passes == 0 {
		b.sortShort(s, block, func(sort kernels.Sort) kernels.Variant { return kernels.MergeTile{Sort: sort} })
		return nil
	}
	pass, err := b.chooseMergePass(s.kernel(block))
	if err != nil {
		return err
	}

	n := b.shape.N
	if s.elements.Indirect {
		n = b.words(s.data.values)
	}
	home, spare := s.data, b.spareFor(s, n)
	// A permutation carries a copy of the keys, until its last pass.
	copiesKeys := s.elements.Numbered && !s.elements.Indirect
	if copiesKeys {
		if passes == 1 {
			n = 1
		}
		home.keys = b.buffer(Scratch, n*s.elements.Key.Words)
	}

	for parity := range 2 {
		grid := b.tiling(s.slices, block, func(passes int) bool { return passes%2 == parity })
		at := stage{from: s.data, to: alternation(home, spare, parity), dropKeys: copiesKeys && passes == 1 && parity == 0}
		// Values that travel beside keys take their final form at once.
		at.last = copiesKeys
		b.sortTiles(kernels.MergeTile{Sort: s.kernel(block)}, s, at, spare, grid)
	}

	grid := b.stretches(s.slices, block.Tile(), pass.Block.Tile())
	for after := passes - 1; after >= 0; after-- {
		at := stage{
			from: alternation(home, spare, after+1), to: alternation(home, spare, after),
			last: after == 0, dropKeys: copiesKeys && after == 0,
		}
		step := b.sortStep(pass, s, at, [2]BufferID{grid.table, None}, block.Tile()<<(passes-1), after)
		b.dispatch(step, grid.groups[after])
	}
	return nil
}
