package numeric

import (
	"math"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// tuning holds the sizes at which methods change. With AVX-512, partitions in the cache are
// as quick as a radix pass on any keys, and quicker on skewed ones, so it takes only those
// that finish a part.
type tuning struct {
	unstable bool // partitions need not keep ties in order, nor a spare row for each
	leaf     int  // the largest part that goes to a network
	direct   int  // the largest whose keys go through it themselves, and not by proxy
	proxied  int  // the largest that may be sorted by proxy
	widened  int  // how many leaves take wide proxies, once one has had many ties
	narrowed int  // the largest whose keys may be narrowed to 32 bits
	sampled  int  // the smallest part whose sample is more than a ninther

	radix, radixMax int // the parts that are worth a radix pass
	spread          int // in sixteenths, how many buckets their sample must reach
	twoDigits       int // the largest part that gets two radix passes and no network
	bucket          int // the most keys that an average bucket should be left with

	counted        int // the largest part that may be counted
	fewestCounters int // the shortest range that partitions would not finish sooner
	hashed         int // the smallest part that may be counted in a hash table
	fewestHashed   int // the fewest common values that partitions would not finish sooner
	hashedRepeats  int // how often the average value must repeat
	placed         int // the largest part with values that may be counted
}

// cacheBytes is how much of the second-level cache a sort counts on.
const cacheBytes = 1 << 20

// outlierBytes is how much a pass of a sort moves, on each path, while one outlier is taken out and merged back.
var outlierBytes = [...]int{simd.Go: 1 << 10, simd.AVX2: 3 << 10, simd.AVX512: 4 << 10}

// crowdedValues is the fewest common values that are worth counting.
const crowdedValues = 16

// mostPlaced bounds the rows that cancellation has to wait for, while they are written out.
const mostPlaced = 1 << 24

// tuningFor takes whether no one could tell if the sort were unstable, and whether the keys are floats.
func tuningFor[W keybits.Word](identical, floats bool) tuning {
	// Buckets of a quarter of a network pack into it with little room to spare.
	t := tuning{
		leaf: SmallLimit, sampled: 4096, radix: 2048, radixMax: math.MaxInt32, spread: 8, bucket: SmallLimit / 4,
		hashed: math.MaxInt,
	}
	width := keybits.Width[W]()
	if identical {
		t.direct, t.counted, t.hashed, t.hashedRepeats = simd.NetworkLimit[W](), math.MaxInt32, 1<<13, 32
	}
	switch {
	case !simd.Vectorized[W]() && (width >= 32 || simd.Active() == simd.Go):
		t.leaf, t.sampled, t.radix, t.twoDigits, t.bucket, t.spread = simd.NetworkLimit[W](), 512, 0, 1<<16, 1<<12, 6
		t.fewestCounters, t.fewestHashed = 2, 3
	case width < 32: // no vector partitions these, and two digits are the whole key
		t.radix, t.twoDigits, t.spread = 0, math.MaxInt, 0
		if width == 16 {
			t.proxied = 1 << 12
		}
		if floats && !identical { // which crowd into few of their values, and into fewer digits
			t.placed = 1 << 22
		}
	case identical:
		// A part that has been counted must be written out, which cancellation has to wait for.
		t.unstable, t.leaf, t.counted, t.fewestCounters = true, max(t.leaf, t.direct), 256<<20/(width/8), 16
		t.radix, t.radixMax, t.fewestHashed = 2048, cacheBytes/2/(width/8), 64
		if width == 32 || simd.Active() == simd.AVX512 {
			t.radix = math.MaxInt
		}
		if width == 32 {
			t.fewestHashed, t.hashedRepeats = 192, 64
		} else {
			t.narrowed = simd.ChunkLimit
		}
	case simd.Active() == simd.AVX512:
		t.leaf, t.radix, t.fewestCounters, t.proxied = simd.NetworkLimit[uint32](), math.MaxInt, 256, 1<<14
		t.placed, t.widened = mostPlaced, 16
	default:
		t.proxied, t.placed = 1<<14, mostPlaced
	}
	return t
}
