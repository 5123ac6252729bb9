package compare

import "unsafe"

// skew is how many times longer than its left part a merge is. Uneven merges make a
// few more comparisons, but the processor guesses far more of them right (Brodal
// and Moruz, 2005), and only the left part needs the buffer.
const skew = 3

func (s *sorter[E]) mergeSort(x []E) {
	if len(x) <= insertionLimit {
		s.insert(x, 1)
		return
	}
	if len(x) > pollEvery && s.stopped() {
		return
	}
	left := s.room(len(x) / skew)
	s.mergeSort(x[:len(left)])
	s.mergeSort(x[len(left):])
	s.move(left, x[:len(left)])
	s.merge(x, left, x[len(left):], pollEvery)
}

// shortestStreak is how many elements in a row must come from one side before a
// merge searches for the end of the streak.
const shortestStreak = 8

// mergeNeighbours merges the runs x[:middle] and x[middle:], which may hardly overlap.
func (s *sorter[E]) mergeNeighbours(x []E, middle int) {
	if len(x)-middle <= 2 && middle <= 256 { // too few for a buffer to pay
		s.insert(x, middle)
		return
	}
	if !s.less(&x[middle], &x[middle-1]) {
		return
	}
	placed := Gallop(middle, func(i int) bool { return s.less(&x[middle], &x[i]) })
	if middle-placed > len(s.buffer) {
		s.room(max(middle-placed, min(2*len(s.buffer), len(x)))) // so that it seldom grows
	}
	left := s.room(middle - placed)
	s.move(left, x[placed:middle])
	s.merge(x[placed:], left, x[middle:], shortestStreak)
}

// merge merges a and b into dst, of which b may be the end. It takes up to so many
// steps on either side before it first looks for a streak. Whatever happens, dst
// ends up with all their elements.
func (s *sorter[E]) merge(dst, a, b []E, steps int) {
	var taken progress
	defer func() {
		at := taken.a + taken.b
		if at += s.move(dst[at:], a[taken.a:]); at < len(dst) && &dst[at] != &b[taken.b] {
			s.move(dst[at:], b[taken.b:])
		}
	}()
	for taken.a < len(a) && taken.b < len(b) {
		before := taken
		s.interleave(dst, a[:min(len(a), taken.a+steps)], b[:min(len(b), taken.b+steps)], &taken)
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
func (c *Comparison[E]) interleave(dst, a, b []E, taken *progress) {
	_ = dst[len(a)+len(b)-1] // so the loop can do without bounds checks
	values, pointers := c.Values, c.Pointers
	to, left, right := &dst[taken.a+taken.b], &a[taken.a], &b[taken.b]
	for {
		if call(values, pointers, right, left) < 0 {
			*to = *right
			if taken.b++; taken.b == len(b) {
				return
			}
			right = offset(right, 1)
		} else {
			*to = *left
			if taken.a++; taken.a == len(a) {
				return
			}
			left = offset(left, 1)
		}
		to = offset(to, 1)
	}
}

func offset[E any](p *E, elements int) *E {
	return (*E)(unsafe.Add(unsafe.Pointer(p), elements*int(unsafe.Sizeof(*p))))
}
