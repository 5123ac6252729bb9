package plan

import (
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/internal/device/kernels"
)

const (
	// leastOversampling is the fewest keys of a sample for each bucket.
	leastOversampling = 8
	// reserveBucketBits is for the level that takes what unlucky samples have left too long.
	reserveBucketBits = 4
	// leastFinishKeys leaves a block of the finish two halves.
	leastFinishKeys = 3
)

// chooseFinish returns the finishing tile nearest to start that fits. It holds at
// most twice the keys of the scatter's tile, so a small tuning is small throughout.
func (b *builder) chooseFinish(scatterKeys int, start tileShape) kernels.Finish {
	finish := kernels.Finish{Key: b.keyFormat(), ValueWords: b.shape.ValueWords, Bare: b.wholeKeys()}
	block, limits := &finish.Block, b.info.Limits
	block.Size, block.KeysPerThread = min(start.threads, limits.WorkgroupSize)/kernels.RadixLanes*kernels.RadixLanes, start.keys
	for block.Tile() > 2*scatterKeys || kernels.WorkgroupBytes(finish) > limits.WorkgroupBytes {
		switch {
		case block.Size > kernels.RadixLanes:
			block.Size -= kernels.RadixLanes
		case block.KeysPerThread > leastFinishKeys:
			block.KeysPerThread -= 2
		default:
			return finish
		}
	}
	return finish
}

// A level is the most that one of Hybrid's levels can have of each.
type level struct {
	buckets                int // in a segment
	segments, tiles, bands int
}

// tileKeys is what a workgroup counts, and two scatter.
func (p *partition) tileKeys() int { return 2 * p.scatter.Tile.Keys() }

// planLevels plans as few levels as leave buckets that fill four fifths of the finish, and one
// in reserve.
func (p *partition) planLevels() {
	finishKeys, tiles := p.finish.Block.Tile(), ceilDiv(p.shape.N, p.tileKeys())
	// A band's workgroup reads the counts of every band, and then of its own tiles.
	p.bandTiles = 16 * ceilDiv(int(math.Sqrt(float64(tiles))), 16)

	mostBits := min(int(p.plainSize()), bits.Len(uint(p.sample.Tile()/leastOversampling))-1)
	neededBits := max(bits.Len(uint((p.shape.N-1)/(finishKeys*4/5))), 1)
	needed := ceilDiv(neededBits, mostBits)
	segments := 1
	for depth := range needed + 1 {
		// Each level takes its share, and the last has room for segments that are longer than most.
		bucketBits := max(ceilDiv(neededBits+2, needed), kernels.FewestBucketBits)
		switch depth {
		case needed - 1:
			bucketBits = max(bits.Len(uint(p.shape.N/segments/(finishKeys/5))), kernels.FewestBucketBits)
		case needed:
			bucketBits = reserveBucketBits
		}
		l := level{buckets: 1 << min(bucketBits, mostBits), segments: segments, tiles: tiles + segments - 1}
		l.bands = ceilDiv(l.tiles, p.bandTiles) + segments - 1
		p.levels = append(p.levels, l)
		segments = int(min(int64(segments)*int64(l.buckets), int64(p.mostSegments())))
	}
}

// mostSegments bounds those of any level: but for the first, each is too long to finish.
func (p *partition) mostSegments() int { return ceilDiv(p.shape.N, p.finish.Block.Tile()) }

// mostFinishTiles bounds the tiles of all levels together. Where the next bucket does not
// fit, two tiles are more than a full one. Equal keys that are more than a tile end one,
// and have their own. A segment ends one in the level that makes it, and one in its own.
// Zero and the NaNs add two each.
func (p *partition) mostFinishTiles() int {
	tiles := 2*p.mostSegments() + 4
	for _, l := range p.levels {
		tiles += 2 * l.segments
	}
	return tiles
}
