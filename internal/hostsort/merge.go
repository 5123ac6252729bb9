package hostsort

import (
	"slices"
	"sort"
)

// A Comparison orders elements through one of its two functions. Each returns a
// negative number, zero or a positive number, as [cmp.Compare] does.
//
// Sorts by a Comparison leave a permutation of their input even if it is
// inconsistent or panics.
type Comparison[E any] struct {
	Values   func(a, b E) int
	Pointers func(a, b *E) int
}

// compare takes the functions as parameters because that lets it be inlined.
func compare[E any](values func(a, b E) int, pointers func(a, b *E) int, a, b *E) int {
	if values != nil {
		return values(*a, *b)
	}
	return pointers(a, b)
}

func (c Comparison[E]) less(a, b *E) bool { return compare(c.Values, c.Pointers, a, b) < 0 }

// insertionLimit is the most elements that are sorted by insertion.
const insertionLimit = 12

// Sort sorts x on this goroutine, with a buffer of half its length.
func (c Comparison[E]) Sort(x []E) {
	if len(x) <= insertionLimit {
		c.insert(x, 1)
	} else if sorted := c.leadingRun(x); sorted < len(x) {
		c.mergeSort(x, sorted, make([]E, len(x)/2))
	}
}

// leadingRun returns the length of the sorted run that x starts with, after
// turning it round if it strictly falls.
func (c Comparison[E]) leadingRun(x []E) int {
	if len(x) < 2 {
		return len(x)
	}
	falling := c.less(&x[1], &x[0])
	n := 2
	for n < len(x) && compare(c.Values, c.Pointers, &x[n], &x[n-1]) < 0 == falling {
		n++
	}
	if falling {
		slices.Reverse(x[:n])
	}
	return n
}

// insert sorts x, given that x[:sorted] is sorted. It swaps, so that x is whole
// at each comparison.
func (c Comparison[E]) insert(x []E, sorted int) {
	for i := sorted; i < len(x); i++ {
		for j := i; j > 0 && compare(c.Values, c.Pointers, &x[j], &x[j-1]) < 0; j-- {
			x[j], x[j-1] = x[j-1], x[j]
		}
	}
}

// mergeSort sorts x, given that x[:sorted] is sorted.
func (c Comparison[E]) mergeSort(x []E, sorted int, buffer []E) {
	if sorted >= len(x) {
		return
	}
	if len(x) <= insertionLimit {
		c.insert(x, sorted)
		return
	}
	middle := len(x) / 2
	c.mergeSort(x[:middle], sorted, buffer)
	if sorted > middle {
		c.mergeSort(x[middle:], sorted-middle, buffer)
	} else {
		c.mergeSort(x[middle:], c.leadingRun(x[middle:]), buffer)
	}
	if !c.less(&x[middle], &x[middle-1]) {
		return
	}
	left := buffer[:copy(buffer, x[:middle])]
	c.merge(x, left, x[middle:])
}

// gallopStreak is how many elements in a row must come from one side before a
// merge searches for the end of the streak.
const gallopStreak = 16

// merge merges a and b into dst, which may end with b itself. After a panic dst
// holds all their elements.
func (c Comparison[E]) merge(dst, a, b []E) {
	defer func() { copy(dst[copy(dst, a):], b) }()
	for len(a) > 0 && len(b) > 0 {
		// Until a, b and dst are advanced, a is intact, and dst has not reached b.
		steps := min(len(a), len(b), gallopStreak)
		fromB := c.mergeSteps(dst[:steps], a, b)
		dst, a, b = dst[steps:], a[steps-fromB:], b[fromB:]
		switch {
		case steps < gallopStreak && len(a) > 2 && len(b) > 2, len(a) == 0, len(b) == 0:
		case fromB == 0:
			n := copy(dst, a[:gallop(len(a), func(i int) bool { return c.less(&b[0], &a[i]) })])
			dst, a = dst[n:], a[n:]
		case fromB == steps:
			n := copy(dst, b[:gallop(len(b), func(i int) bool { return !c.less(&b[i], &a[0]) })])
			dst, b = dst[n:], b[n:]
		}
	}
}

// mergeSteps fills dst from the fronts of a and b, each at least as long, and
// returns how many came from b. It has no branch on a comparison's result.
func (c Comparison[E]) mergeSteps(dst, a, b []E) (fromB int) {
	for i := range dst {
		heads := [2]*E{&a[i-fromB], &b[fromB]}
		takeB := int(uint64(int64(compare(c.Values, c.Pointers, heads[1], heads[0]))) >> 63)
		dst[i] = *heads[takeB]
		fromB += takeB
	}
	return fromB
}

// gallop returns the first index in [0, n) for which past is true, or n, in
// time logarithmic in that index.
func gallop(n int, past func(i int) bool) int {
	lo, hi := 0, 0
	for hi < n && !past(hi) {
		lo, hi = hi+1, hi+min(hi+1, n-hi)
	}
	return lo + sort.Search(hi-lo, func(i int) bool { return past(lo + i) })
}
