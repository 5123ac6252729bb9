package compare

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/workers"
)

// shortestRun is the length from which a run is worth keeping.
const shortestRun = 16

// MergeRuns sorts x, and leaves to sortRest the parts that lie between its long
// rising or falling runs. sortRest must be as stable as the result is to be.
func (c Comparison[E]) MergeRuns(pool *workers.Pool, x []E, sortRest func(x []E)) {
	const fewRuns = 8
	s := sorter[E]{Comparison: c, pool: pool.Alone()}
	defer s.release()
	s.mergeRuns(x, max(shortestRun, len(x)/fewRuns), sortRest)
}

// mergeRuns merges in the order of Munro and Wild's powersort (2018): at the
// boundaries that are deepest in a balanced tree first.
func (s *sorter[E]) mergeRuns(x []E, shortest int, sortRest func(x []E)) {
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
	for at := 0; at < len(x) && !s.stopped(); {
		length := s.run(x[at:], min(shortest, len(x)-end))
		if length == 0 {
			at += shortest
			continue
		}
		if at > end {
			sortRest(x[end:at])
			add(at)
		}
		at += length
		add(at)
	}
	if end < len(x) {
		sortRest(x[end:])
		add(len(x))
	}
	add(len(x))
}

// run returns the length of the run that x starts with, after turning it round if
// it falls. If that is less than shortest, it returns 0 and has kept ties in order.
func (c *Comparison[E]) run(x []E, shortest int) int {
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
	if n < shortest {
		return 0
	}
	return n
}

// extend returns the first place from n on where the comparison of an element
// with the one before is outside least to most, and what it gave there.
func (c *Comparison[E]) extend(x []E, n, least, most int) (end, order int) {
	values, pointers, span := c.Values, c.Pointers, uint(most-least)
	for n < len(x) {
		for part := x[:min(n+pollEvery, len(x))]; n < len(part); n++ {
			if order := call(values, pointers, &part[n], &part[n-1]); uint(order-least) > span {
				return n, order
			}
		}
		if n < len(x) && c.stopped() {
			break
		}
	}
	return n, 0
}
