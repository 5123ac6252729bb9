package compare

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/lanesort/lanesort/internal/workers"
)

// shortestRun is the length from which a run is worth keeping.
const shortestRun = 16

// MergeRuns sorts x, and leaves to sortRest the parts that lie between its long
// rising or falling runs. sortRest must be as stable as the result is to be.
func (c Comparison[E, F]) MergeRuns(pool *workers.Pool, x []E, sortRest func(x []E)) {
	const fewRuns = 8
	s := sorter[E, F]{Comparison: c, pool: pool.Alone(), most: len(x)}
	defer s.release()
	s.mergeRuns(x, max(shortestRun, len(x)/fewRuns), sortRest)
}

func (s *sorter[E, F]) mergeRuns(x []E, shortest int, sortRest func(x []E)) {
	switch lo, hi := s.nextRun(x, 0, shortest); {
	case lo == hi:
		sortRest(x)
	case hi-lo < len(x):
		s.mergeFrom(x, lo, hi, shortest, sortRest)
	}
}

// nextRun finds a run from that place on, or gives an empty one at the end. It
// takes one that is all the rest, however short.
func (c *Comparison[E, F]) nextRun(x []E, from, shortest int) (start, end int) {
	// The longer none is found, the less often one is looked for.
	for lo, skip := from, shortest; lo < len(x) && (lo == from || lo+shortest <= len(x) && !c.stopped()); lo, skip = lo+skip, min(2*skip, 8*shortest) {
		if length := c.run(x[lo:]); length >= min(shortest, len(x)-from) {
			return lo, lo + length
		}
	}
	return len(x), len(x)
}

// mergeFrom takes the first run. It merges in the order of Munro and Wild's
// powersort (2018): at the boundaries that are deepest in a balanced tree first.
func (s *sorter[E, F]) mergeFrom(x []E, lo, hi, shortest int, sortRest func(x []E)) {
	type run struct{ start, depth int } // of its boundary with the next
	var (
		stack      [65]run
		height     int
		start, end int // of the latest run, which is not on the stack
	)
	scale := (1<<62 + uint64(len(x)) - 1) / uint64(len(x))
	// add takes in the run that follows, and ends at next. An empty one is the last.
	add := func(next int) {
		depth := 0
		if next > end {
			depth = bits.LeadingZeros64(scale*uint64(start+end) ^ scale*uint64(end+next))
		}
		for ; height > 0 && stack[height-1].depth >= depth; height-- {
			s.mergeNeighbours(x[stack[height-1].start:end], start-stack[height-1].start)
			start = stack[height-1].start
		}
		if end > start {
			stack[height] = run{start, depth}
			height++
		}
		start, end = end, next
	}
	for ; end < len(x) && !s.stopped(); lo, hi = s.nextRun(x, end, shortest) {
		if lo > end {
			sortRest(x[end:lo])
			add(lo)
		}
		if hi > lo {
			add(hi)
		}
	}
	add(end)
}

// run returns the length of the run that x starts with, after turning it round if
// it falls.
func (c *Comparison[E, F]) run(x []E) int {
	n, order := c.extend(x, 1, 0, 0)
	switch {
	case order > 0:
		n, _ = c.extend(x, n+1, 0, math.MaxInt)
	case order < 0:
		// Each group of ties is turned as it ends, and so is back in order at last.
		for group, steps := 0, 1; order < 0 && (steps%pollEvery != 0 || !c.stopped()); steps++ {
			slices.Reverse(x[group:n])
			n, order = c.extend(x, n+1, math.MinInt, -1)
			if group = n - 1; order == 0 && n < len(x) {
				n, order = c.extend(x, n+1, 0, 0)
			}
			if order >= 0 {
				slices.Reverse(x[group:n])
			}
		}
		slices.Reverse(x[:n])
	}
	return n
}

// extend returns the first place from n on where the comparison of an element
// with the one before is outside least to most, and what it gave there.
func (c *Comparison[E, F]) extend(x []E, n, least, most int) (end, order int) {
	for n < len(x) {
		end := min(n+pollEvery, len(x))
		if n, order = scan[F](x[:end], n, c.Values, c.Pointers, least, uint(most-least)); n < end {
			return n, order
		}
		if n < len(x) && c.stopped() {
			break
		}
	}
	return n, 0
}

//go:noinline
func scan[F Form, E any](x []E, from int, values func(a, b E) int, pointers func(a, b *E) int, least int, span uint) (end, order int) {
	size := int(unsafe.Sizeof(x[0]))
	for p, last := &x[from-1], &x[len(x)-1]; p != last; p = at(p, size) {
		if order := call[F](values, pointers, at(p, size), p); uint(order-least) > span {
			return index(x, p) + 1, order
		}
	}
	return len(x), 0
}
