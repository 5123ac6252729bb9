package plan

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// maxHeldKeys bounds KeysPerThread: a thread holds its keys in registers, and
// the code that sorts them grows faster than their number.
const maxHeldKeys = 64

// maxHeldElements is that bound under a comparator, where the code grows with their square.
const maxHeldElements = 11

// checkBlockSize refuses a BlockSize that no job could run with.
func checkBlockSize(size int, limits device.Limits) error {
	narrowest := kernels.Elements{Key: kernels.KeyFormat{Words: 1}}
	largest := floorPowerOfTwo(min(limits.WorkgroupSize, tileLimit(limits, narrowest)))
	switch {
	case size < 0 || size&(size-1) != 0:
		return refuse("BlockSize", size, "it is not a power of two", min(floorPowerOfTwo(max(size, 1)), largest))
	case size > limits.WorkgroupSize:
		return refuse("BlockSize", size, fmt.Sprintf("the device's limit is %d invocations", limits.WorkgroupSize), largest)
	}
	return nil
}

// chooseBlock returns the block that the tuning asks for. A tuning is made for numbers, so a
// comparator's elements take their default where it does not suit them.
func (b *builder) chooseBlock(algorithm job.Algorithm, s sorting) (kernels.Block, error) {
	wanted := kernels.Block{Size: b.wanted.BlockSize}
	// With a radix sort asked for, KeysPerThread is meant for its kernels.
	if b.wanted.Algorithm == 0 || b.wanted.Algorithm == algorithm {
		wanted.KeysPerThread = b.wanted.KeysPerThread
	}
	block, err := b.fitBlock(algorithm, s, wanted)
	if s.elements.ByComparator() && (err != nil || block.KeysPerThread > maxHeldElements) {
		return b.fitBlock(algorithm, s, kernels.Block{})
	}
	return block, err
}

// fitBlock fills the zero fields of the wanted block, shrinking only those,
// until a tile of s fits the device.
func (b *builder) fitBlock(algorithm job.Algorithm, s sorting, wanted kernels.Block) (kernels.Block, error) {
	limits, block := b.info.Limits, defaultBlock(b.info, algorithm, s)
	block.Size = cmp.Or(wanted.Size, min(block.Size, floorPowerOfTwo(limits.WorkgroupSize)))
	block.KeysPerThread = cmp.Or(wanted.KeysPerThread, block.KeysPerThread)

	room := tileLimit(limits, s.elements)
	if s.elements.ByComparator() {
		spared := limits // each thread also needs a word for its split
		spared.WorkgroupBytes -= 4 * min(block.Size, limits.WorkgroupBytes/(4*s.elements.ItemWords()+4))
		room = tileLimit(spared, s.elements)
	}
	if wanted.Size == 0 {
		block.Size = min(block.Size, floorPowerOfTwo(max(room/block.KeysPerThread, 1)))
	}
	mostKeys := min(room/block.Size, maxHeldKeys)
	if wanted.KeysPerThread == 0 && block.KeysPerThread > mostKeys {
		block.KeysPerThread = max(mostKeys-1, 0) | 1 // an odd number avoids bank conflicts
	}
	if algorithm == job.Bitonic {
		block.KeysPerThread = floorPowerOfTwo(block.KeysPerThread)
	}
	if block.KeysPerThread <= mostKeys {
		return block, nil
	}

	why := fmt.Sprintf("a tile of %d x %d of these keys is too large for %d bytes of workgroup memory",
		block.Size, block.KeysPerThread, limits.WorkgroupBytes)
	switch {
	case room == 0:
		return block, fmt.Errorf("%w: %s; no tuning works", job.ErrTuning, why)
	case mostKeys == 0:
		return block, refuse("BlockSize", block.Size, why, floorPowerOfTwo(max(room/block.KeysPerThread, 1)))
	case block.KeysPerThread > maxHeldKeys:
		why = fmt.Sprintf("the limit for %v is %d", algorithm, maxHeldKeys)
	case room == kernels.MaxTile:
		why = fmt.Sprintf("the limit on a tile is %d keys", kernels.MaxTile)
	}
	return block, refuse("KeysPerThread", wanted.KeysPerThread, why, mostKeys)
}

// checkKeyWords refuses keys so long that comparing them could use up the 65,535
// loop iterations after which lavapipe ends a thread's loops in silence.
func (b *builder) checkKeyWords(block kernels.Block) error {
	levels := bits.Len(uint(block.Tile()))
	comparisons := (block.KeysPerThread+2)*levels*(levels+1)/2 + 64 // by one thread of any kernel, at most
	if b.shape.Op == job.OpTopK {
		comparisons = max(comparisons, largestGroup+64)
	}
	if most := math.MaxUint16 / comparisons; b.info.Software && b.shape.KeyWords > most {
		return fmt.Errorf("%w: keys of %d bits, and this software adapter can compare %d", job.ErrTooLarge, 32*b.shape.KeyWords, 32*most)
	}
	return nil
}

// tileLimit returns how many of those elements a tile can hold.
func tileLimit(limits device.Limits, e kernels.Elements) int {
	tile := kernels.MergeTile{Sort: kernels.Sort{Elements: e}}
	tile.Block = kernels.Block{Size: 1, KeysPerThread: min(limits.WorkgroupBytes/(4*e.ItemWords()), kernels.MaxTile)}
	for tile.Block.Tile() > 0 && kernels.WorkgroupBytes(tile) > limits.WorkgroupBytes {
		tile.Block.KeysPerThread-- // each variable is rounded up
	}
	return tile.Block.Tile()
}

func floorPowerOfTwo(n int) int { return int(uint(1) << bits.Len(uint(n)) >> 1) }
