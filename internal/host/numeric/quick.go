package numeric

import (
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// maxLopsided is how many lopsided partitions a part may come through before
// samples are no longer trusted. Setting one repeated key apart can take two.
const maxLopsided = 12

// partition divides p stably. The rows with ordered bits up to pivot under v go home
// and remain p; the rest go to the spare and become right. Both get the same
// spare rows, to keep them in cache, so right must leave them first.
func (s *sorter[W]) partition(p, right *part[W], v simd.View[W], pivot W) {
	n := s.partitionRows(s.homeOf(p), s.spareOf(p), s.rows(p), v, pivot)
	p.lopsided += simd.Bit(min(n, p.n-n) < p.n/8)
	right.n, right.home, right.spare, right.src = p.n-n, p.home+n, p.spare, p.spare
	right.lo, right.hi, right.measured, right.lopsided = pivot+1, p.hi, p.measured, p.lopsided
	p.n, p.src, p.hi = n, atHome, pivot
}

// choosePivot returns ordered bits from p.lo to p.hi-1.
func choosePivot[W keybits.Word](p *part[W], sample []W) W {
	if p.lopsided >= maxLopsided {
		// Halving the range ends after one pass per bit, whatever the keys.
		return p.lo + (p.hi-p.lo)/2
	}
	median := pseudomedian(sample)
	// Copies of the median join the side that has fewer keys.
	balance := 0
	for _, ordered := range sample {
		balance += simd.Bit(ordered < median) - simd.Bit(ordered > median)
	}
	if balance > 0 || median == p.hi {
		return median - 1
	}
	return median
}

// pseudomedian returns the median of the pseudomedians of the thirds of sample.
func pseudomedian[W keybits.Word](sample []W) W {
	if len(sample) == smallSample {
		return median(median(sample[0], sample[3], sample[6]), median(sample[1], sample[4], sample[7]), median(sample[2], sample[5], sample[8]))
	}
	third := len(sample) / 3
	return median(pseudomedian(sample[:third]), pseudomedian(sample[third:2*third]), pseudomedian(sample[2*third:]))
}

func median[W keybits.Word](a, b, c W) W { return max(min(a, b), min(max(a, b), c)) }
