package numeric

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// maxLopsided is how many lopsided partitions a part may come through before
// samples are no longer trusted. Setting one repeated key apart can take two.
const maxLopsided = 12

// inPlaceBytes is the least that is partitioned in place: about where the keys and
// their copy no longer fit the first-level cache.
const inPlaceBytes = 16 << 10

// partition divides p. The rows with ordered bits up to pivot remain p, and the rest
// become right, which must be sorted first.
func (s *sorter[W]) partition(p, right *part[W], v simd.View[W], pivot W) {
	if !s.unstable {
		s.partitionStably(p, right, s.rows(p), v, pivot)
		return
	}
	home, spare := s.home.Keys()[p.home:][:p.n], s.spare.Keys()
	switch {
	case p.src != atHome:
		src := spare[p.src:][:p.n]
		p.src = atHome
		p.divide(right, simd.PartitionEnds(home, src, v.Flip, pivot), pivot)
	case uintptr(p.n)*unsafe.Sizeof(pivot) >= inPlaceBytes:
		p.divide(right, s.partitionInPlace(home, spare[p.spare:], v.Flip, pivot), pivot)
	default:
		p.src = p.spare
		p.divide(right, simd.PartitionEnds(spare[p.spare:], home, v.Flip, pivot), pivot)
		right.src += p.n
		right.spare += p.n
	}
}

// partitionStably sends the left rows home and the right ones to the spare. Both
// get the same spare rows, to keep them in cache.
func (s *sorter[W]) partitionStably(p, right *part[W], src simd.Rows[W], v simd.View[W], pivot W) {
	p.divide(right, s.partitionRows(s.homeOf(p), s.spareOf(p), src, v, pivot), pivot)
	p.src, right.src = atHome, p.spare
}

// divide keeps the first n rows of p, and gives the rest to right.
func (p *part[W]) divide(right *part[W], n int, pivot W) {
	p.lopsided += simd.Bit(min(n, p.n-n) < p.n>>3)
	right.n, right.home, right.spare, right.src = p.n-n, p.home+n, p.spare, p.src
	right.lo, right.hi, right.measured = pivot+1, p.hi, p.measured
	right.distinct, right.repeats, right.lopsided = p.distinct, p.repeats, p.lopsided
	p.n, p.hi = n, pivot
}

// pivotNear returns ordered bits from p.lo to p.hi-1, near median if that can be trusted.
func (p *part[W]) pivotNear(median W) W {
	if p.lopsided >= maxLopsided {
		// Halving the range ends after one pass per bit, whatever the keys.
		return p.lo + (p.hi-p.lo)/2
	}
	return min(median, p.hi-1)
}

// ninther returns Tukey's estimate of the median of keys, and whether it saw signs of few values.
func ninther[W keybits.Word](keys []W, v simd.View[W]) (estimate W, tied bool) {
	// An odd stride keeps clear of the periods that are powers of two.
	stride := (len(keys)/9 - 1) | 1
	three := func(i int) W {
		return median(v.OrderedBits(keys[i]), v.OrderedBits(keys[i+3*stride]), v.OrderedBits(keys[i+6*stride]))
	}
	first := (len(keys) - 8*stride) / 2
	a, b, c := three(first), three(first+stride), three(first+2*stride)
	return median(a, b, c), min(a^b, b^c, a^c) == 0
}

func median[W keybits.Word](a, b, c W) W { return max(min(a, b), min(max(a, b), c)) }
