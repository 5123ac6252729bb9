package plan

import (
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// These were measured on an H100 and an H200. There, merge sort's tile kernel beat
// the bitonic one on every length tried, from 4 keys up, so only a Tuning picks Bitonic.
const (
	// A merge pass waits on memory, which many small workgroups hide best.
	mergePassBlockSize = 256
	// How many threads search for a tile's ends, within a pass and ahead of it.
	probesInPass, probesAhead = 128, 8
	// The number of workgroups from which searching ahead is worth its dispatch.
	searchAheadFrom = 1024
	// The number of keys from which large tiles still fill the device.
	largeTilesFrom = 1 << 19
)

// These are for comparators. They give a thread and a pass as many bytes as were best for 64-bit
// keys, and for elements of 16 bytes on an H200.
const (
	elementWordsPerThread = 24
	// A stable network has a comparison for each pair of a thread's elements.
	mostElementsPerThread = 7
	// Each of those is a copy of the comparator, so a long one, or FXC, gets fewer.
	fewElementsPerThread, longComparator = 3, 500
	// Two workgroups of a pass then fit one of NVIDIA's processors.
	mostPassBytes = 24 << 10
)

// defaultBlock returns the block for s where workgroup memory is no constraint.
// Merge sort holds an odd number of keys in a thread, to avoid bank conflicts.
func defaultBlock(info device.Info, algorithm job.Algorithm, s sorting) kernels.Block {
	block := kernels.Block{Size: 256, KeysPerThread: 7}
	switch {
	case algorithm == job.Bitonic:
		block.KeysPerThread = 4
	case info.Vendor != device.NVIDIA, s.elements.LongKeys:
		// No other vendor has been measured, and long keys were slower in large tiles.
	case s.slices.longest > block.Tile() && s.slices.longest >= largeTilesFrom/s.slices.count:
		// Each doubling of the tile saves a pass.
		block.KeysPerThread = 11
		block.Size <<= min(doublings(s.slices.longest, block.Tile()), 2)
	}
	if s.elements.ByComparator() {
		block.KeysPerThread = min(max(elementWordsPerThread/s.elements.ItemWords()-1, 0)|1, mostElementsPerThread)
		if info.SlowCompiler || s.elements.Comparator.Lines() > longComparator {
			block.KeysPerThread = min(block.KeysPerThread, fewElementsPerThread)
		}
	}
	return block
}
