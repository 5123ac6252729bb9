package plan

import "github.com/lanesort/lanesort/internal/device/kernels"

// mergeSort sorts tiles, and then merges runs in pairs, from one pair of buffers
// to the other. Every slice has its last pass at the same step, which writes
// home. So a slice that needs an odd number starts from spare, its tiles are
// sorted into spare, and nothing is ever copied back.
func (b *builder) mergeSort(s sorting, block kernels.Block) {
	passes := doublings(s.slices.longest, block.Tile())
	n := b.shape.N
	if s.elements.Indirect {
		n = b.words(s.data.values)
	}
	home, spare := s.data, b.spareFor(s, n)
	// Widened keys would not fit, and the top keys are read at the end.
	expendable := b.shape.KeysExpendable && !b.shape.HalfWords && !b.shape.TopKeys
	if s.slices.kind == kernels.Ragged && expendable && !s.elements.Indirect {
		// Segments have their indices filled in, so they sort in place as pairs do.
		s.elements.Numbered = false
	}
	// A permutation carries a copy of the keys, until its last pass.
	copiesKeys := s.elements.Numbered && !s.elements.Indirect
	switch {
	case !copiesKeys:
	case passes == 1:
		home.keys = b.buffer(Scratch, s.elements.Key.Words)
	case !expendable:
		home.keys = b.buffer(Scratch, n*s.elements.Key.Words)
	case passes%2 == 0:
		// Once the tiles have read the keys, their buffer can be the other of the two.
		home.keys, spare.keys = spare.keys, home.keys
	}

	pass, tallied := b.passKernel(s, block), s.slices.kind == kernels.Tallied
	var sized indirectTable
	if tallied {
		sized = b.scheduleMerges(s.slices, block.Tile(), pass.Block.Tile())
	}
	for parity := range 2 {
		grid := b.tiling(s.slices, block, func(passes int) bool { return tallied || passes%2 == parity })
		grid.arguments = sized.arguments(parity)
		at := stage{from: s.data, to: alternation(home, spare, parity), dropKeys: copiesKeys && passes == 1 && parity == 0}
		b.sortTiles(s, block, at, spare, grid)
	}
	b.mergePasses(s, pass, block.Tile(), home, spare, sized)
}

// passKernel returns the kernel that merges the runs which tiles of that block leave.
func (b *builder) passKernel(s sorting, block kernels.Block) kernels.MergePass {
	s.elements.Numbered = false
	if !s.elements.Indirect {
		s.elements.Key.Half = 0 // the tiles have widened the keys
	}
	pass := kernels.MergePass{Sort: s.kernel(block)}
	if b.wanted.BlockSize == 0 {
		// Its tile divides the first kernel's, so it never straddles two pairs of runs.
		pass.Block.Size = min(block.Size, mergePassBlockSize)
		for s.elements.ByComparator() && kernels.WorkgroupBytes(pass) > mostPassBytes && pass.Block.Size > 1 {
			pass.Block.Size /= 2
		}
	}
	pass.Probes = min(pass.Block.Size, probesInPass)
	return pass
}

// scheduleMerges has the device size the dispatches for Tallied slices, which seldom fill their room.
func (b *builder) scheduleMerges(s slicing, tile, passTile int) indirectTable {
	passes := doublings(s.longest, tile)
	sized := b.indirectTable(kernels.LastPass+passes, s.count*ceilDiv(s.longest, passTile))
	b.dispatch(kernels.MergeSchedule{PlainSize: b.plainSize()}.With(kernels.MergeScheduleArgs{
		IndirectParams: sized.params, Slices: s.count, TileKeys: tile, PassKeys: passTile, Passes: passes,
		Tallies: s.lengths, IndirectArgs: sized.buffer,
	}), 1)
	return sized
}

// mergePasses merges runs of one tile until every slice is one run, at home.
func (b *builder) mergePasses(s sorting, pass kernels.MergePass, tile int, home, spare arrays, sized indirectTable) {
	grid := b.describeTiles(s.slices, tile, pass.Block.Tile())
	crowded := grid.groups[0] >= searchAheadFrom && s.slices.kind != kernels.Tallied
	// A tile that fills workgroup memory leaves no room to search in the pass.
	found := None
	if crowded || kernels.WorkgroupBytes(pass) > b.info.Limits.WorkgroupBytes || s.elements.ByComparator() {
		pass.Probes, found = 0, b.buffer(Scratch, 2*grid.groups[0])
	}
	splits, settle := found, kernels.MergeSettle{PlainSize: b.loneSize(), Slicing: s.slices.kind, Tile: pass.Block.Tile()}
	if s.elements.ByComparator() {
		splits = b.buffer(Scratch, b.words(found))
	}
	search := kernels.MergeSplits{Sort: pass.Sort, Probes: min(probesAhead, b.info.Limits.WorkgroupSize)}

	passes := len(grid.groups)
	for after := passes - 1; after >= 0; after-- {
		at := stage{
			from: alternation(home, spare, after+1), to: alternation(home, spare, after),
			last: after == 0, dropKeys: s.elements.Indices && after == 0,
		}
		params, runs := b.sortParams(s, at), kernels.PassParams{LastRun: tile << (passes - 1), PassesAfter: after}
		arguments := sized.arguments(kernels.LastPass + after)
		if found != None {
			b.dispatchIndirect(search.With(kernels.MergeSplitsArgs{
				SortParams: params, PassParams: runs, CountIn: s.slices.lengths, Descriptors: grid.table,
				KeysIn: at.from.keys, ValuesIn: at.from.values, SplitsOut: found,
			}), grid.groups[after], arguments)
		}
		if splits != found {
			b.eachThread(settle.With(kernels.MergeSettleArgs{
				SortParams: params, PassParams: runs, Tiles: grid.groups[after], CountIn: s.slices.lengths, Descriptors: grid.table,
				SplitsIn: found, SplitsOut: splits,
			}), grid.groups[after])
		}
		b.dispatchIndirect(pass.With(kernels.MergePassArgs{
			SortParams: params, PassParams: runs, CountIn: s.slices.lengths, Descriptors: grid.table,
			KeysIn: at.from.keys, ValuesIn: at.from.values, KeysOut: at.to.keys, ValuesOut: at.to.values, SplitsIn: splits,
		}), grid.groups[after], arguments)
	}
}
