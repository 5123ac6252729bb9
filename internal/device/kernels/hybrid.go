package kernels

import "math/bits"

// PartitionRoot makes all the keys one segment.
type PartitionRoot struct{ KeyWords int }

func (p PartitionRoot) define(d *defines) {
	d.workgroup(1)
	KeyFormat{Words: p.KeyWords}.define(d)
}

// PartitionSample chooses each segment's splitters.
type PartitionSample struct {
	Key   KeyFormat
	Block Block // of an odd KeysPerThread
}

func (p PartitionSample) define(d *defines) {
	p.Key.define(d)
	defineTileSort(d, p.Block, p.Key.Words)
}

// PartitionCount finds and counts the buckets of each tile's keys.
type PartitionCount struct {
	Key KeyFormat
	PlainSize
}

func (p PartitionCount) define(d *defines) {
	p.PlainSize.define(d)
	p.Key.define(d)
}

// PartitionOffsets turns counts into offsets. Its size is at least the buckets of a segment.
type PartitionOffsets struct {
	Key KeyFormat
	PlainSize
}

func (p PartitionOffsets) define(d *defines) {
	p.PlainSize.define(d)
	p.Key.define(d)
	defineScan(d, p.Threads())
}

// PartitionScatter moves each tile's keys to their buckets.
type PartitionScatter struct {
	Key        KeyFormat
	ValueWords int
	Tile       RankedTile
}

func (p PartitionScatter) define(d *defines) {
	p.Key.define(d)
	defineValues(d, p.ValueWords)
	p.Tile.define(d)
}

// PartitionLeftovers sorts what the last level left too long.
type PartitionLeftovers struct {
	Key        KeyFormat
	ValueWords int
	PlainSize
}

func (p PartitionLeftovers) define(d *defines) {
	p.PlainSize.define(d)
	p.Key.define(d)
	defineValues(d, p.ValueWords)
}

// Finish sorts buckets that fit in workgroup memory.
type Finish struct {
	Key        KeyFormat
	ValueWords int
	// Block has an odd KeysPerThread, under 32, and a tile of at most 2^15.
	Block Block
	Bare  bool // keys travel alone, and tie only when their bits are the same
}

func (f Finish) define(d *defines) {
	f.Key.define(d)
	defineValues(d, f.ValueWords)
	itemWords := 2
	if f.Bare {
		itemWords = f.Key.Words
	}
	defineTileSort(d, f.Block, itemWords)
	defineScan(d, f.Block.Size)
	d.constant("POSITION_BITS", bits.Len(uint(f.Block.Tile()-1)))
	d.flag("BARE_KEYS", f.Bare)
	d.flag("CLIPPED_ITEMS", !f.Bare && f.Key.Words == 2)
}

// defineTileSort serves tile_sort.wgsl.
func defineTileSort(d *defines, block Block, itemWords int) {
	d.workgroup(block.Size)
	d.constant("KEYS_PER_THREAD", block.KeysPerThread)
	d.constant("TILE_KEYS", block.Tile())
	d.wordsAlias("Item", itemWords)
	d.flag("WIDE_ITEMS", itemWords == 2)
}
