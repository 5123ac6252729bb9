package numeric

import (
	"github.com/lanesort/lanesort/internal/hostsort/numeric/lanes"
	"github.com/lanesort/lanesort/internal/keybits"
)

// maxLopsided is how many lopsided partitions a part may come through before
// samples are no longer trusted. Setting one repeated key apart can take two.
const maxLopsided = 12

// partition divides p stably into the rows that rank at most pivot under v,
// which go home, and the rest, which go to the spare. Both get the same spare
// rows, to keep them in cache, so right must be finished first.
func (s *sorter[W, V]) partition(p *part[W], v lanes.View[W], pivot W) (left, right part[W]) {
	home, spare, src := s.home.Slice(p.home, p.n), s.spare.Slice(p.spare, p.n), s.rows(p)
	n := lanes.Partition(&home, &spare, &src, v, pivot)
	left = *p
	if min(n, p.n-n) < p.n/8 {
		left.lopsided++
	}
	right = left
	left.n, left.src, left.hi = n, atHome, pivot
	right.n, right.src, right.lo, right.home = p.n-n, p.spare, pivot+1, p.home+n
	return left, right
}

// choosePivot returns a rank from p.lo to p.hi-1.
func choosePivot[W keybits.Word](p *part[W], sample []W) W {
	if p.lopsided >= maxLopsided {
		// Halving the range ends after one pass per bit, whatever the keys.
		return p.lo + (p.hi-p.lo)/2
	}
	median := pseudomedian(sample)
	// Copies of the median join the side that has fewer keys.
	balance := 0
	for _, rank := range sample {
		balance += bit(rank < median) - bit(rank > median)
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

// bit compiles without a branch.
func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
