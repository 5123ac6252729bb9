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
func (s *sorter[W, V]) sort(p part[W]) {
	t := s.tuning()
	for p.n > t.leaf && p.lo != p.hi {
		var buffer [largeSample]W
		sample := s.sample(&p, buffer[:])
		first, last := lanes.Bounds(sample, lanes.View[W]{Mask: ^W(0)})
		if first == last || !p.measured && last-first < (p.hi-p.lo)/4 {
			if s.measure(&p); p.lo == p.hi {
				break
			}
		}
		if uint64(p.n) <= math.MaxUint32 && (s.dense(&p) || p.n >= t.radix && spreads(sample, p.lo, p.hi)) {
			s.sortByDigit(&p, t)
			return
		}
		left, right := s.partition(&p, s.view, choosePivot(&p, sample))
		s.sort(right)
		p = left
	}
	s.sortLeaf(&p)
}

// Sample sizes are powers of three, for pseudomedian.
const (
	smallSample = 9
	largeSample = 81
)

// sample returns the ranks of keys from all over p, in buffer.
func (s *sorter[W, V]) sample(p *part[W], buffer []W) []W {
	keys, size, v := s.keys(p), largeSample, s.view
	if p.n < TuneLarge {
		size = smallSample
	}
	// Each is from a different place in its stride, so that periodic input does not fool it.
	stride, jitter := p.n/size, uint32(p.n)
	for i := range size {
		jitter += 0x9E3779B9
		buffer[i] = v.Rank(keys[i*stride+int(uint64(jitter)*uint64(uint32(stride))>>32)])
	}
	return buffer[:size]
}

// spreads reports whether sample reaches enough of 64 to 128 equal cells between
// lo and hi. A large sample of uniform keys reaches 46 to 60.
func spreads[W keybits.Word](sample []W, lo, hi W) bool {
	shift := max(bitLen(hi-lo)-7, 0)
	var reached [128]uint8
	count := 0
	for _, rank := range sample {
		cell := &reached[(rank-lo)>>(shift&63)&127]
		count += int(1 - *cell)
		*cell = 1
	}
	return 3*count > len(sample)
}

func bitLen[W keybits.Word](x W) int { return bits.Len64(uint64(x)) }

// tuning holds the sizes at which methods change.
type tuning struct {
	leaf   int // the largest part that goes to a network
	radix  int // the smallest part that is worth a radix pass
	bucket int // the most keys that an average bucket should be left with
}

var TuneLarge, TuneLeaf, TuneRadix32, TuneRadix64, TuneBucket, TuneFirst = 2048, 256, 8192, 2048, 32, 8

func (s *sorter[W, V]) tuning() tuning {
	switch {
	case lanes.Active() == lanes.Go:
		return tuning{leaf: 16, radix: 17, bucket: 4}
	case keybits.Width[W]() < 32:
		return tuning{leaf: lanes.MaxNetwork, radix: 0, bucket: 32}
	case keybits.Width[W]() == 32 && len(s.home.Values) == 0:
		return tuning{leaf: TuneLeaf, radix: TuneRadix32, bucket: TuneBucket}
	}
	return tuning{leaf: TuneLeaf, radix: TuneRadix64, bucket: TuneBucket}
}
