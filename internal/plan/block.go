package plan

import (
	"cmp"
	"fmt"
	"math/bits"
	"sort"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/kernels"
)

// maxHeldKeys bounds KeysPerThread: a thread holds its keys in registers, and
// the code that sorts them grows faster than their number.
const maxHeldKeys = 64

// checkBlockSize refuses a BlockSize that no job could run with.
func checkBlockSize(size int, limits device.Limits) error {
	narrowest := kernels.Elements{Key: kernels.KeyFormat{Words: 1}}
	largest := floorPowerOfTwo(min(limits.WorkgroupSize, tileLimit(limits, narrowest)))
	switch {
	case size < 0 || size&(size-1) != 0:
		return fmt.Errorf("%w: BlockSize %d is not a power of two; %d works",
			lanesort.ErrTuning, size, min(floorPowerOfTwo(max(size, 1)), largest))
	case size > limits.WorkgroupSize:
		return fmt.Errorf("%w: BlockSize %d is over the device's limit of %d invocations; %d works",
			lanesort.ErrTuning, size, limits.WorkgroupSize, largest)
	}
	return nil
}

// chooseBlock fills the zero fields of the wanted block, shrinking only those,
// until a tile of s fits the device.
func (b *builder) chooseBlock(algorithm lanesort.Algorithm, s sorting) (kernels.Block, error) {
	limits := b.info.Limits
	wanted := kernels.Block{Size: b.wanted.BlockSize}
	// With a radix sort asked for, KeysPerThread is meant for its kernels.
	if b.wanted.Algorithm == 0 || b.wanted.Algorithm == algorithm {
		wanted.KeysPerThread = b.wanted.KeysPerThread
	}
	if err := checkBlockSize(wanted.Size, limits); err != nil {
		return wanted, err
	}
	block := defaultBlock(b.info, algorithm, s)
	block.Size = cmp.Or(wanted.Size, min(block.Size, floorPowerOfTwo(limits.WorkgroupSize)))
	block.KeysPerThread = cmp.Or(wanted.KeysPerThread, block.KeysPerThread)

	room := tileLimit(limits, s.elements)
	if wanted.Size == 0 {
		block.Size = min(block.Size, floorPowerOfTwo(max(room/block.KeysPerThread, 1)))
	}
	mostKeys := min(room/block.Size, maxHeldKeys)
	if wanted.KeysPerThread == 0 && block.KeysPerThread > mostKeys {
		block.KeysPerThread = max(mostKeys-1, 0) | 1 // an odd number avoids bank conflicts
	}
	if algorithm == lanesort.Bitonic {
		block.KeysPerThread = floorPowerOfTwo(block.KeysPerThread)
	}

	need := s.elements.StagingBytes(block.Tile())
	switch {
	case room == 0:
		return block, fmt.Errorf("%w: %d bytes of workgroup memory cannot hold one key", lanesort.ErrTooLarge, limits.WorkgroupBytes)
	case block.Tile() > kernels.MaxTile && room == kernels.MaxTile && block.KeysPerThread <= maxHeldKeys:
		return block, fmt.Errorf("%w: BlockSize %d makes a tile of over %d keys; %d works",
			lanesort.ErrTuning, block.Size, kernels.MaxTile, floorPowerOfTwo(room/block.KeysPerThread))
	case mostKeys == 0:
		return block, fmt.Errorf("%w: BlockSize %d needs %d bytes of workgroup memory for these keys, over the limit of %d; %d works",
			lanesort.ErrTuning, block.Size, need, limits.WorkgroupBytes, floorPowerOfTwo(max(room/block.KeysPerThread, 1)))
	case block.KeysPerThread > maxHeldKeys:
		return block, fmt.Errorf("%w: KeysPerThread %d is over the limit of %d for %v; %d works",
			lanesort.ErrTuning, wanted.KeysPerThread, maxHeldKeys, algorithm, mostKeys)
	case block.KeysPerThread > mostKeys:
		return block, fmt.Errorf("%w: KeysPerThread %d with BlockSize %d needs %d bytes of workgroup memory for these keys, over the limit of %d; KeysPerThread %d works",
			lanesort.ErrTuning, wanted.KeysPerThread, block.Size, need, limits.WorkgroupBytes, mostKeys)
	}
	return block, nil
}

// chooseMergePass returns the pass that follows that tile kernel. Its own tile
// divides the other's, so that it never straddles two pairs of runs.
func (b *builder) chooseMergePass(tiles kernels.Sort) (kernels.MergePass, error) {
	pass := kernels.MergePass{Sort: tiles}
	pass.Elements.Numbered = false
	if b.wanted.BlockSize == 0 {
		pass.Block.Size = min(pass.Block.Size, mergePassBlockSize)
	}
	// Beside a tile that fills workgroup memory there is no room for its ends.
	for pass.WorkgroupBytes() > b.info.Limits.WorkgroupBytes {
		switch {
		case pass.Block.Size > 1:
			pass.Block.Size /= 2
		case pass.Block.KeysPerThread > 1:
			pass.Block.KeysPerThread = 1
		default:
			return pass, fmt.Errorf("%w: %d bytes of workgroup memory are too few to merge", lanesort.ErrTooLarge, b.info.Limits.WorkgroupBytes)
		}
	}
	pass.Probes = min(pass.Block.Size, mergePassProbes)
	return pass, nil
}

// tileLimit returns how many of those elements a tile can hold.
func tileLimit(limits device.Limits, e kernels.Elements) int {
	return sort.Search(kernels.MaxTile, func(n int) bool { return e.StagingBytes(n+1) > limits.WorkgroupBytes })
}

func floorPowerOfTwo(n int) int { return 1 << bits.Len(uint(n)) >> 1 }
