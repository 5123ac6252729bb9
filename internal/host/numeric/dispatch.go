package numeric

import (
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/internal/keybits"
)

// sort leaves the rows of p at home and in order.
func (s *sorter[W]) sort(p *part[W]) {
	var right part[W]
	for p.n > s.leaf && p.lo != p.hi {
		switch how, pivot := s.choose(p); how {
		case byDigit:
			s.sortByRadix(p)
			return
		case byPivot:
			s.partition(p, &right, s.view, pivot)
			s.sort(&right)
		case notAtAll:
		}
	}
	s.sortLeaf(p)
}

// split is a way to divide a part.
type split int

const (
	byDigit split = iota
	byPivot
	notAtAll // its keys all tie
)

// choose samples p, and may tighten its bounds. A radix pass is worth several
// partitions, but only on keys that spread over its buckets. Skewed keys are
// partitioned until the parts do, and a key that repeats ends in a part of its own.
func (s *sorter[W]) choose(p *part[W]) (how split, pivot W) {
	var sample []W
	switch {
	case p.n >= largeSampleFrom:
		sample = make([]W, largeSample)
	case p.n >= 2*mediumSampleFrom || p.n >= max(mediumSampleFrom, s.radix):
		sample = make([]W, mediumSample)
	default:
		sample = make([]W, smallSample)
	}
	keys, v, stride := s.keys(p), s.view, p.n/len(sample)
	lo, hi := p.hi, p.lo
	for i := range sample {
		ordered := v.OrderedBits(keys[samplePosition(i, stride)])
		sample[i], lo, hi = ordered, min(lo, ordered), max(hi, ordered)
	}
	if lo == hi || !p.measured && hi-lo < (p.hi-p.lo)/4 {
		s.measure(p)
	}
	switch {
	case p.lo == p.hi:
		return notAtAll, 0
	case uint64(p.n) > math.MaxUint32: // too many for a radix pass's counters
	case s.dense(p) || p.n >= s.radix && (len(sample) == smallSample || spreads(sample, p.lo, p.hi)):
		return byDigit, 0
	}
	return byPivot, choosePivot(p, sample)
}

// Sample sizes are powers of three, for pseudomedian. A small one says nothing of
// spread, which on so few keys matters little.
const (
	smallSample                    = 9
	mediumSample, mediumSampleFrom = 27, 512
	largeSample, largeSampleFrom   = 81, 8192
)

// golden is 2^64 over the golden ratio, whose multiples spread evenly.
const golden = 0x9E37_79B9_7F4A_7C15

// samplePosition picks a different place in each stride, so that periodic input
// does not fool a sample.
func samplePosition(i, stride int) int {
	offset, _ := bits.Mul64(uint64(i+stride)*golden, uint64(stride))
	return i*stride + int(offset)
}

// spreads reports whether sample reaches enough of 64 to 128 equal cells between
// lo and hi. Of uniform keys, 27 reach about 23 and 81 reach 46 to 60.
func spreads[W keybits.Word](sample []W, lo, hi W) bool {
	shift := max(bitLen(hi-lo)-7, 0)
	var reached [128]uint8
	count := 0
	for _, ordered := range sample {
		cell := &reached[(ordered-lo)>>(shift&63)&127]
		count += int(1 - *cell)
		*cell = 1
	}
	return count > 8+len(sample)/3
}

func bitLen[W keybits.Word](x W) int { return bits.Len64(uint64(x)) }
