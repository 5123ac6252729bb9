package compare

import (
	"sort"
	"unsafe"
)

// skew is how many times longer than its left part a merge is. Uneven merges make a
// few more comparisons, but the processor guesses far more of them right (Brodal
// and Moruz, 2005), and only the left part needs the buffer.
const skew = 3

func (s *sorter[E, F]) mergeSort(x []E) {
	if len(x) <= insertionLimit {
		insert[F](x, 1, s.Values, s.Pointers)
		return
	}
	if len(x) > pollEvery && s.stopped() {
		return
	}
	left := s.room(len(x) / skew)
	s.mergeSort(x[:len(left)])
	s.mergeSort(x[len(left):])
	if len(x) > pollEvery {
		if !s.stopped() { // or every level would move its left part there and back
			s.move(left, x[:len(left)])
			s.merge(x, left, x[len(left):], pollEvery)
		}
		return
	}
	var taken progress
	copy(left, x)
	defer func() { copy(x[taken.a+taken.b:], left[taken.a:]) }()
	interleave[F](x, left, x[len(left):], s.Values, s.Pointers, &taken)
}

// shortestStreak is how many elements in a row must come from one side before a
// merge searches for the end of the streak.
const shortestStreak = 8

// mergeNeighbours merges the runs x[:middle] and x[middle:], which may hardly overlap.
func (s *sorter[E, F]) mergeNeighbours(x []E, middle int) {
	// In a short x, a few outliers are moved sooner than a buffer is found.
	const short, outliers = 1024, 3
	var placed int
	for moved := 0; ; moved++ {
		if middle == len(x) || !s.less(&x[middle], &x[middle-1]) {
			return
		}
		placed = sort.Search(middle-1, func(i int) bool { return s.less(&x[middle], &x[i]) })
		if len(x) > short || moved == outliers {
			break
		}
		if right := x[middle:]; placed == middle-1 {
			e, passed := x[placed], sort.Search(len(right), func(i int) bool { return !s.less(&right[i], &x[placed]) })
			x[placed+copy(x[placed:], right[:passed])] = e
			return
		}
		e := x[middle]
		copy(x[placed+1:], x[placed:middle])
		x[placed], middle = e, middle+1
	}
	left := s.room(middle - placed)
	s.move(left, x[placed:middle])
	s.merge(x[placed:], left, x[middle:], shortestStreak)
}

// merge merges a and b into dst, of which b may be the end. It takes up to so many
// steps on either side before it first looks for a streak. Whatever happens, dst
// ends up with all their elements.
func (s *sorter[E, F]) merge(dst, a, b []E, steps int) {
	var taken progress
	defer func() {
		done := taken.a + taken.b
		if done += s.move(dst[done:], a[taken.a:]); done < len(dst) && &dst[done] != &b[taken.b] {
			s.move(dst[done:], b[taken.b:])
		}
	}()
	for taken.a < len(a) && taken.b < len(b) {
		before, nextA, nextB := taken, a[:min(len(a), taken.a+steps)], b[:min(len(b), taken.b+steps)]
		if steps == pollEvery && len(dst) > cachedElements {
			s.interleaveCold(dst, nextA, nextB, &taken)
		} else {
			interleave[F](dst, nextA, nextB, s.Values, s.Pointers, &taken)
		}
		rest, restA, restB := dst[taken.a+taken.b:], a[taken.a:], b[taken.b:]
		switch {
		case len(restA) == 0 || len(restB) == 0 || steps == pollEvery && s.stopped():
			return
		case taken.b == before.b:
			taken.a += s.move(rest, restA[:Gallop(len(restA), func(i int) bool { return s.less(&restB[0], &restA[i]) })])
			steps = shortestStreak
		case taken.a == before.a:
			taken.b += s.move(rest, restB[:Gallop(len(restB), func(i int) bool { return !s.less(&restB[i], &restA[0]) })])
			steps = shortestStreak
		default:
			steps = min(2*steps, pollEvery)
		}
	}
}

// progress is how many elements a merge has taken from each side.
type progress struct{ a, b int }

// interleave goes on with a merge until a or b is used up. Both have elements left.
func interleave[F Form, E any](dst, a, b []E, values func(a, b E) int, pointers func(a, b *E) int, taken *progress) {
	_ = dst[len(a)+len(b)-1] // so the loop can do without bounds checks
	size := int(unsafe.Sizeof(a[0]))
	to, left, right := &dst[taken.a+taken.b], &a[taken.a], &b[taken.b]
	// What a deferred call reads stays in memory, so it gets copies that the loop never waits for.
	seenLeft, seenRight, fromA, fromB := left, right, 0, 0
	defer func() { *taken = progress{index(a, seenLeft) + fromA, index(b, seenRight) + fromB} }()
	for lastLeft, lastRight := &a[len(a)-1], &b[len(b)-1]; ; to = at(to, size) {
		if call[F](values, pointers, right, left) < 0 {
			if *to = *right; right == lastRight {
				fromB = 1
				return
			}
			right = at(right, size)
			seenRight = right
		} else {
			if *to = *left; left == lastLeft {
				fromA = 1
				return
			}
			left = at(left, size)
			seenLeft = left
		}
	}
}
