package numeric

import (
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/internal/hostsort/numeric/lanes"
	"github.com/lanesort/lanesort/internal/keybits"
)

// sort leaves the rows of p at home and in order.
//
// A radix pass is worth several partitions, but only on keys that spread over
// its buckets. Skewed keys are partitioned until the parts do, and a key that
// repeats ends in a part of its own.
func (s *sorter[W, V]) sort(p *part[W]) {
	var right part[W]
	for p.n > s.leaf && p.lo != p.hi {
		sample, first, last := s.sample(p)
		if first == last || !p.measured && last-first < (p.hi-p.lo)/4 {
			if s.measure(p); p.lo == p.hi {
				break
			}
		}
		if uint64(p.n) <= math.MaxUint32 && (s.dense(p) || p.n >= s.radix && spreads(sample, p.lo, p.hi)) {
			s.sortByDigit(p)
			return
		}
		s.partition(p, &right, s.view, choosePivot(p, sample))
		s.sort(&right)
	}
	s.sortLeaf(p)
}

// Sample sizes are powers of three, for pseudomedian.
const (
	smallSample  = 9
	mediumSample = 27
	largeSample  = 81
)

// sample returns the ranks of keys from all over p, and the extremes among them.
func (s *sorter[W, V]) sample(p *part[W]) (ranks []W, lo, hi W) {
	buffer := as[W](s.buffer[:], largeSample)
	ranks, stride := buffer[:smallSample], p.n/smallSample
	if p.n >= TuneLarge {
		ranks, stride = buffer[:largeSample], p.n/largeSample
	} else if p.n >= min(s.radix, 1024) {
		ranks, stride = buffer[:mediumSample], p.n/mediumSample
	}
	// Each is from a different place in its stride, so that periodic input does not fool it.
	keys, v, jitter := s.keys(p), s.view, uint32(p.n)
	lo = ^lo
	for i := range ranks {
		jitter += 0x9E3779B9
		rank := v.Rank(keys[i*stride+int(uint64(jitter)*uint64(uint32(stride))>>32)])
		ranks[i], lo, hi = rank, min(lo, rank), max(hi, rank)
	}
	return ranks, lo, hi
}

// spreads reports whether sample reaches enough of 64 to 128 equal cells between
// lo and hi. Of uniform keys, 27 reach about 23 and 81 reach 46 to 60.
func spreads[W keybits.Word](sample []W, lo, hi W) bool {
	shift := max(bitLen(hi-lo)-7, 0)
	var reached [128]uint8
	count := 0
	for _, rank := range sample {
		cell := &reached[(rank-lo)>>(shift&63)&127]
		count += int(1 - *cell)
		*cell = 1
	}
	return count > 8+len(sample)/3
}

func bitLen[W keybits.Word](x W) int { return bits.Len64(uint64(x)) }

// tuning holds the sizes at which methods change.
type tuning struct {
	leaf   int // the largest part that goes to a network
	radix  int // the smallest part that is worth a radix pass
	bucket int // the most keys that an average bucket should be left with
}

var TuneLarge, TuneLeaf, TuneRadix32, TuneRadix64, TuneBucket, TuneFirst = 8192, 256, 2048, 512, 64, 8

func tuningFor[W keybits.Word](hasValues bool) tuning {
	switch {
	case lanes.Active() == lanes.Go:
		return tuning{leaf: 16, radix: 17, bucket: 4}
	case keybits.Width[W]() < 32:
		return tuning{leaf: lanes.MaxNetwork, radix: 0, bucket: 32}
	case keybits.Width[W]() == 32 && !hasValues:
		return tuning{leaf: TuneLeaf, radix: TuneRadix32, bucket: TuneBucket}
	}
	return tuning{leaf: TuneLeaf, radix: TuneRadix64, bucket: TuneBucket}
}

var TuneX, TuneY = 1, 0
