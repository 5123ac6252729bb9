// Package compare sorts, merges and searches by a comparison.
//
// The sort has the plan of Peters and Bergdoll's driftsort: it keeps the long
// runs that it finds (runs.go), and gathers equal elements by a stable quicksort
// (partition.go). But Go calls a comparison through a pointer, and most of them
// branch inside, so what is left goes to a merge sort, which makes fewer calls
// (merge.go).
package compare

import (
	"context"
	"math"
	"reflect"
	"unsafe"

	"github.com/lanesort/lanesort/internal/workers"
)

// A Comparison orders elements through one of its two functions. Each returns a
// negative number, zero or a positive number, as [cmp.Compare] does.
//
// Sorts by a Comparison are stable, and leave a permutation of their input even
// if it is inconsistent or panics, or Context ends.
type Comparison[E any] struct {
	Values   func(a, b E) int
	Pointers func(a, b *E) int
	// Context, if not nil, cuts a sort short when it ends.
	Context context.Context
}

// call takes the functions as parameters because that lets it be inlined.
func call[E any](values func(a, b E) int, pointers func(a, b *E) int, a, b *E) int {
	if values != nil {
		return values(*a, *b)
	}
	return pointers(a, b)
}

func (c *Comparison[E]) less(a, b *E) bool { return call(c.Values, c.Pointers, a, b) < 0 }

// pollEvery is about how many comparisons are made between looks at the context.
const pollEvery = 1 << 12

func (c *Comparison[E]) stopped() bool { return c.Context != nil && c.Context.Err() != nil }

// insertionLimit is the most elements that are sorted by insertion.
const insertionLimit = 12

// Sort sorts x on this goroutine, with a buffer of at most its length.
func (c Comparison[E]) Sort(pool *workers.Pool, x []E) {
	if len(x) <= insertionLimit {
		c.insert(x, 1)
		return
	}
	s := sorter[E]{Comparison: c, pool: pool.Alone()}
	defer s.release()
	s.sort(x)
}

// A sorter is one goroutine's sort, and the buffer that it has needed so far.
type sorter[E any] struct {
	Comparison[E]
	pool     *workers.Pool
	buffer   []E
	borrowed workers.Buffer[E]
}

func (s *sorter[E]) release() {
	s.borrowed.Release()
	s.buffer, s.borrowed = nil, workers.Buffer[E]{}
}

// room returns n elements of the buffer, and forgets what it held.
func (s *sorter[E]) room(n int) []E {
	const worthPooling = 4 << 10 // bytes
	if n > len(s.buffer) {
		if s.release(); n*int(unsafe.Sizeof(s.buffer[0])) < worthPooling {
			s.buffer = make([]E, n)
		} else {
			s.borrowed = workers.BorrowTyped[E](s.pool, n)
			s.buffer = s.borrowed.Words
		}
	}
	return s.buffer[:n]
}

// move is copy for a dst that may be long enough to hold off the garbage collector.
func (s *sorter[E]) move(dst, src []E) int {
	if len(src) <= pollEvery {
		return copy(dst, src)
	}
	workers.Copy(s.pool, dst[:len(src)], src)
	return len(src)
}

// sort first takes only long runs, since equal elements make short ones by
// chance, and are gathered more quickly than those are merged.
func (s *sorter[E]) sort(x []E) {
	s.mergeRuns(x, max(shortestRun, root(len(x))), func(x []E) {
		s.quicksort(x, false, func(x []E) {
			if len(x) <= shortestRun*shortestRun {
				s.sortDistinct(x)
			} else {
				s.mergeRuns(x, 2*shortestRun, s.sortDistinct)
			}
		})
	})
}

// sortDistinct sorts elements that show neither runs nor ties.
func (s *sorter[E]) sortDistinct(x []E) {
	// Bytes are compared without a branch but wait for memory. The comparisons of
	// a partition do not depend on one another, so their waits overlap.
	if kind := reflect.TypeFor[E]().Kind(); kind == reflect.Slice || kind == reflect.String {
		s.quicksort(x, true, s.mergeSort)
	} else {
		s.mergeSort(x)
	}
}

func root(n int) int { return int(math.Sqrt(float64(n))) }

// insert sorts x, given that x[:sorted] is sorted. It swaps, so
// that x is whole at each comparison.
func (c *Comparison[E]) insert(x []E, sorted int) {
	for i := sorted; i < len(x); i++ {
		for j := i; j > 0 && call(c.Values, c.Pointers, &x[j], &x[j-1]) < 0; j-- {
			x[j], x[j-1] = x[j-1], x[j]
		}
	}
}
