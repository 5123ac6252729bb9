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
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/lanesort/lanesort/internal/workers"
)

// A Comparison orders elements through the function that its Form names. That
// returns a negative number, zero or a positive number, as [cmp.Compare] does.
//
// Sorts by a Comparison are stable, and leave a permutation of their input even
// if it is inconsistent or panics, or Context ends.
type Comparison[E any, F Form] struct {
	Values   func(a, b E) int
	Pointers func(a, b *E) int
	// Context, if not nil, cuts a sort short when it ends.
	Context context.Context
}

// A Form says how a comparison takes its elements. The two differ in size, so
// each gets code of its own, with no test in its loops.
type Form interface{ ByValue | ByPointer }

// ByValue is the Form of [Comparison.Values].
type ByValue [0]byte

// ByPointer is the Form of [Comparison.Pointers].
type ByPointer [1]byte

// call takes the functions as parameters because that lets it be inlined. Go
// reloads every live variable after a call, so the loops around it keep few.
func call[F Form, E any](values func(a, b E) int, pointers func(a, b *E) int, a, b *E) int {
	if unsafe.Sizeof(*new(F)) == 0 {
		return values(*a, *b)
	}
	return pointers(a, b)
}

func (c *Comparison[E, F]) less(a, b *E) bool { return call[F](c.Values, c.Pointers, a, b) < 0 }

// at returns the element so many bytes from p.
func at[E any](p *E, bytes int) *E { return (*E)(unsafe.Add(unsafe.Pointer(p), bytes)) }

// pollEvery is about how many comparisons are made between looks at the context.
const pollEvery = 1 << 12

func (c *Comparison[E, F]) stopped() bool { return c.Context != nil && c.Context.Err() != nil }

// shortLimit is the most elements that are sorted by insertion, which needs no buffer and
// gains from ties and runs. A merge sort, which has its buffer, starts from insertionLimit.
const shortLimit, insertionLimit = 32, 14

// Sort sorts x on this goroutine, with a buffer of at most its length.
func (c Comparison[E, F]) Sort(pool *workers.Pool, x []E) {
	const fewest = 12 // beyond which a falling run is worth looking for
	switch {
	case len(x) < 2 || unsafe.Sizeof(x[0]) == 0:
	case len(x) <= fewest:
		insert[F](x, 1, c.Values, c.Pointers)
	case len(x) <= shortLimit:
		insert[F](x, c.run(x), c.Values, c.Pointers)
	default:
		c.sortLong(pool, x)
	}
}

func (c Comparison[E, F]) sortLong(pool *workers.Pool, x []E) {
	s := sorter[E, F]{Comparison: c, pool: pool.Alone(), most: len(x) + 1}
	defer s.release()
	s.sort(x)
}

// sort first takes only long runs, since equal elements make short ones by
// chance, and are gathered more quickly than those are merged.
func (s *sorter[E, F]) sort(x []E) {
	const short = 4 * shortestRun * shortestRun
	sortRest := func(x []E) {
		s.quicksort(x, false, 2*bits.Len(uint(len(x))), func(x []E) {
			if len(x) <= short {
				s.sortDistinct(x)
			} else {
				s.mergeRuns(x, 2*shortestRun, s.sortDistinct)
			}
		})
	}
	shortest := max(shortestRun, root(len(x)))
	switch lo, hi := s.nextRun(x, 0, shortest); {
	case lo == hi, len(x) > short && hi-lo < len(x)/4 && s.mostlyTie(x):
		sortRest(x)
	case hi-lo < len(x):
		s.mergeFrom(x, lo, hi, shortest, sortRest)
	}
}

// mostlyTie guesses from three elements.
func (c *Comparison[E, F]) mostlyTie(x []E) bool {
	quarter := len(x) / 4
	return call[F](c.Values, c.Pointers, &x[quarter], &x[2*quarter]) == 0 &&
		call[F](c.Values, c.Pointers, &x[quarter], &x[3*quarter]) == 0
}

// sortDistinct sorts elements that show neither runs nor ties.
func (s *sorter[E, F]) sortDistinct(x []E) {
	if len(x) <= shortLimit {
		insert[F](x, 1, s.Values, s.Pointers)
		return
	}
	// Bytes are compared without a branch, and so can be merged without one.
	if kind := reflect.TypeFor[E]().Kind(); (kind == reflect.Slice || kind == reflect.String) && s.Context == nil && len(x) > 2*shortLimit {
		s.room(len(x))
		s.paritySort(x)
		return
	}
	if len(x)+1 == s.most { // nothing else is left to sort
		s.most = len(x) / skew
	}
	s.mergeSort(x)
}

func root(n int) int { return int(math.Sqrt(float64(n))) }

// insert is an insertion sort of x, whose first elements are sorted.
func insert[F Form, E any](x []E, sorted int, values func(a, b E) int, pointers func(a, b *E) int) {
	size := int(unsafe.Sizeof(x[0]))
	if unsafe.Sizeof(*new(F)) != 0 { // a pointer to a lifted element would put it on the heap
		for i := sorted; i < len(x); i++ {
			for j := i; j > 0 && pointers(&x[j], &x[j-1]) < 0; j-- {
				x[j], x[j-1] = x[j-1], x[j]
			}
		}
		return
	}
	first := &x[0]
	seenHole, seenLifted := first, x[0]
	defer func() { *seenHole = seenLifted }()
	for i := sorted; i < len(x); i++ {
		hole := at(first, i*size)
		lifted := *hole
		for seenHole, seenLifted = hole, lifted; hole != first && values(lifted, *at(hole, -size)) < 0; seenHole = hole {
			*hole = *at(hole, -size)
			hole = at(hole, -size)
		}
		*hole = lifted
	}
}

// index returns the place in x of the element at p.
func index[E any](x []E, p *E) int {
	return int(uintptr(unsafe.Pointer(p))-uintptr(unsafe.Pointer(unsafe.SliceData(x)))) / sizeOf[E]()
}

// sizeOf is never zero, so that it can divide.
func sizeOf[E any]() int { return max(1, int(unsafe.Sizeof(*new(E)))) }
