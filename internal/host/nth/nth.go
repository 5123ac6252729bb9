// Package nth finds the key that a sort would put at a position, and only reads its input.
//
// It is Floyd and Rivest's selection (1975): two keys of a sorted sample nearly always
// bracket the answer, and one pass counts the keys below them and keeps the few between.
package nth

import (
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// sortedUpTo is the most keys that are simply copied and sorted.
const sortedUpTo = 2048

// A bracket is the positions, in a sorted sample, of two keys that should have the answer
// between them. One that is outside the sample leaves that end open.
type bracket struct{ samples, lo, hi int }

// brackets yields wider and wider brackets about position k of n keys, for as long as they
// would discard enough. The first misses about one time in 400.
func brackets(n, k int) iter.Seq[bracket] {
	return func(yield func(bracket) bool) {
		if n <= sortedUpTo {
			return
		}
		samples := min(max(1<<(2*bits.Len(uint(n))/3-1), 128), 1<<13) // about n^(2/3) / 2
		at := int(float64(k) / float64(n) * float64(samples))
		for margin := int(1.5 * math.Sqrt(float64(samples))); margin < samples/3; margin *= 2 {
			if !yield(bracket{samples, at - margin, at + margin}) {
				return
			}
		}
	}
}

// room returns more than the number of n keys that are likely to lie within b.
func (b bracket) room(n int) int { return min(2*(b.hi-b.lo)*(n/b.samples+1), n) }

// takeSample fills sample with a key from each stride, at places that differ in every call.
func takeSample[K any](sample, keys []K) {
	stride, phase := len(keys)/len(sample), rand.Uint64()
	extra := len(keys) % len(sample) << 16 / len(sample) // the fraction of a stride, in 16 bits
	for i := range sample {
		offset, _ := bits.Mul64(phase+uint64(i)*simd.Golden, uint64(stride))
		sample[i] = keys[i*stride+i*extra>>16+int(offset)]
	}
}

// A band is what workers find about the keys within a bracket. Those that tie with
// either end are only counted, so repeated keys do not fill it.
type band[K any] struct {
	below, atLo, between, atHi atomic.Int64
	kept                       []K // room for those between
}

// add takes one block's findings.
func (b *band[K]) add(below, atLo int, between []K, atHi int) {
	b.below.Add(int64(below))
	b.atLo.Add(int64(atLo))
	b.atHi.Add(int64(atHi))
	if end := int(b.between.Add(int64(len(between)))); end <= len(b.kept) {
		copy(b.kept[end-len(between):], between)
	}
}

// find returns the key at position k and how many sort before it, if the band from lo
// to hi holds it. It calls within to search the keys between those.
func (b *band[K]) find(k int, lo, hi K, within func(keys []K, k int) (K, int)) (key K, before int, found bool) {
	below, between := int(b.below.Load()), int(b.between.Load())
	start := below + int(b.atLo.Load())
	switch end := start + between; {
	case k < below || k >= end+int(b.atHi.Load()):
		return key, 0, false
	case k < start:
		return lo, below, true
	case k >= end:
		return hi, end, true
	case between > len(b.kept):
		return key, 0, false
	}
	key, before = within(b.kept[:between], k-start)
	return key, start + before, true
}

// eachBatch calls body on all of n keys, on several workers if they are as many as sorts share.
func eachBatch(pool *workers.Pool, n int, body func(lo, hi int)) {
	if n < layout.MinShared {
		body(0, n)
	} else {
		pool.AllRanges(n, 2*layout.BatchKeys, body)
	}
}
