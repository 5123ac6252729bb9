package host

import (
	"math/bits"
	"math/rand/v2"
	"sort"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

const (
	// maxBuckets is a power of two, so that a mask spares the bounds checks.
	maxBuckets = 1024
	// Aiming for mostBuckets gives at most twice as many on skewed keys.
	mostBuckets = maxBuckets/2 - 2
	// samplesPerBucket keeps most buckets within a factor of two of their aim.
	samplesPerBucket = 12
	// The table of 2^coarseBits cells stays in the first-level cache. The fine
	// one is for keys that crowd into a few cells, as floats do.
	coarseBits, fineBits = 12, 15
	// blockKeys keys are taken through each loop at a time, within that cache.
	blockKeys = 1024
)

// A table holds each cell's bucket. Its size and type spare the bounds checks.
type table [1 << 16]uint16

func (t *table) bucket(cell uint32) uint { return uint(t[uint16(cell)]) % maxBuckets }

// A classifier gives each key a bucket, so that buckets are in order and about
// equally full. It cuts the span of a sample's ordered bits into equal cells, and
// looks up each cell's bucket.
type classifier[W keybits.Word] struct {
	order keybits.Order
	count int // of buckets
	// The sample's ordered bits, shifted down, lie between first and last. The first
	// and last buckets take the keys outside those.
	shift       int
	first, last W
	table       table
	// few says that the sample has few values, each in a bucket of its own, and
	// only then does values hold each bucket's key.
	few    bool
	values [maxBuckets]W

	sample, ordered []W
	scratch         numeric.Scratch
}

// fit prepares c to split keys into about that many buckets. The sample is
// random so that no input is bad on every run; the sort's result does not
// depend on it.
func (c *classifier[W]) fit(keys []W, o keybits.Order, buckets int) {
	c.order = o
	c.sample = resized(c.sample, buckets*samplesPerBucket)
	for i := range c.sample {
		c.sample[i] = keys[rand.IntN(len(keys))]
	}
	numeric.Keys(c.sample, o, &c.scratch)
	c.ordered = resized(c.ordered, len(c.sample))
	words, view := numeric.Viewed(c.ordered, c.sample, o)
	ordered := c.ordered
	for i, word := range words {
		ordered[i] = view.OrderedBits(word)
	}

	distinct := 1
	for i := 1; i < len(ordered); i++ {
		if c.sample[i] != c.sample[i-1] {
			distinct++
		}
	}
	full := samplesPerBucket * 3 / 2
	if c.few = distinct <= buckets; c.few {
		full = 0
	}
	if c.cut(ordered, coarseBits); c.crowded(ordered, 4*full) {
		c.cut(ordered, fineBits)
	}
	c.assign(ordered, full)
	c.few = c.few && c.count == distinct+2
}

func resized[T any](x []T, n int) []T {
	if cap(x) < n {
		return make([]T, n)
	}
	return x[:n]
}

// cut divides the span of the sorted sample into at most 2^cellBits + 1 cells.
func (c *classifier[W]) cut(ordered []W, cellBits int) {
	lo, hi := ordered[0], ordered[len(ordered)-1]
	c.shift = max(0, bits.Len64(uint64(hi-lo))-cellBits)
	c.first, c.last = lo>>c.shift, hi>>c.shift
}

// crowded reports whether finer cells might divide some cell that holds more
// than limit of the sorted sample.
func (c *classifier[W]) crowded(ordered []W, limit int) bool {
	for i := limit + 1; i < len(ordered); i++ {
		if a, b := ordered[i-limit-1], ordered[i]; a != b && a>>c.shift == b>>c.shift {
			return true
		}
	}
	return false
}

// assign fills the table so that a bucket has at most full of the sorted
// sample, unless they are all in one cell.
func (c *classifier[W]) assign(ordered []W, full int) {
	below, _ := c.margins()
	c.table[0], c.count = 0, 1
	written, held := int(c.first-below), full
	c.halve(ordered, c.first, full, func(part []W, from W) {
		// Scraps join their neighbour, which bounds the number of buckets.
		if held += len(part); held <= full*2/3 {
			return
		}
		fill(c.table[written:int(from-below)], uint16(c.count-1))
		written, held = int(from-below), len(part)
		c.values[c.count] = c.sample[cap(ordered)-cap(part)]
		c.count++
	})
	end := int(c.last-below) + 1
	fill(c.table[written:end], uint16(c.count-1))
	c.table[end] = uint16(c.count)
	c.count++
}

// margins returns the neighbours of first and last, or those themselves at the
// ends of the range. The table starts at below.
func (c *classifier[W]) margins() (below, above W) {
	return c.first - min(c.first, 1), c.last + min(^W(0)>>c.shift-c.last, 1)
}

// halve divides sorted ordered bits, whose cells start at from, at their highest
// differing bit until each part is small enough or in one cell. So a part's
// keys share leading bits, which a radix sort can skip.
func (c *classifier[W]) halve(ordered []W, from W, full int, yield func(part []W, from W)) {
	lo, hi := ordered[0]>>c.shift, ordered[len(ordered)-1]>>c.shift
	if len(ordered) <= full || lo == hi {
		yield(ordered, from)
		return
	}
	low := bits.Len64(uint64(lo^hi)) - 1
	middle := hi >> low << low
	i := sort.Search(len(ordered), func(i int) bool { return ordered[i]>>c.shift >= middle })
	c.halve(ordered[:i], from, full, yield)
	c.halve(ordered[i:], middle, full, yield)
}

func fill[T any](x []T, value T) {
	// Doubling runs at the speed of copy, on a source that stays in the cache.
	for done := copy(x, []T{value}); done < len(x); {
		done += copy(x[done:], x[:min(done, blockKeys)])
	}
}

// A block is room for the work on blockKeys keys.
type block[W keybits.Word] struct {
	ordered [blockKeys]W
	cells   [blockKeys]uint32
}

// cells returns where in the table to look up each of at most blockKeys keys.
func (c *classifier[W]) cells(room *block[W], keys []W) []uint32 {
	words, view := numeric.Viewed(room.ordered[:], keys, c.order)
	below, above := c.margins()
	simd.Cells(room.cells[:], words, view, below<<c.shift, above<<c.shift, c.shift)
	return room.cells[:len(keys)]
}
