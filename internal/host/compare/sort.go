package compare

import (
	"math/bits"
	"slices"
	"unsafe"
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

// call takes the functions as parameters because that lets it be inlined.
func call[E any](values func(a, b E) int, pointers func(a, b *E) int, a, b *E) int {
	if values != nil {
		return values(*a, *b)
	}
	return pointers(a, b)
}

func (c Comparison[E]) less(a, b *E) bool { return call(c.Values, c.Pointers, a, b) < 0 }

// insertionLimit is the most elements that are sorted by insertion.
const insertionLimit = 16

// Sort sorts x on this goroutine, with a buffer of its length.
func (c Comparison[E]) Sort(x []E) {
	if len(x) <= insertionLimit {
		c.insert(x, 1)
	} else if sorted := c.leadingRun(x); sorted < len(x) {
		c.mergeSort(x, sorted, make([]E, len(x)))
	}
}

// leadingRun returns the length of the sorted run that x starts with, after
// turning it round if it strictly falls. It takes at least two elements.
func (c Comparison[E]) leadingRun(x []E) int {
	falling := c.less(&x[1], &x[0])
	n := 2
	for n < len(x) && call(c.Values, c.Pointers, &x[n], &x[n-1]) < 0 == falling {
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
		for j := i; j > 0 && call(c.Values, c.Pointers, &x[j], &x[j-1]) < 0; j-- {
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
	if c.less(&x[middle], &x[middle-1]) {
		c.mergeHalves(x, middle, buffer)
	}
}

// mergeHalves merges x[:middle] with x[middle:], or after a panic leaves them be.
func (c Comparison[E]) mergeHalves(x []E, middle int, buffer []E) {
	src, merged := buffer[:copy(buffer, x)], false
	defer func() {
		if !merged {
			copy(x, src)
		}
	}()
	c.merge(x, src, span{0, middle}, span{middle, len(x)})
	merged = true
}

// A span is the indices from lo to hi-1.
type span struct{ lo, hi int }

func (s span) size() int { return s.hi - s.lo }

// gallopStreak is how many elements in a row must come from one side before a
// merge searches for the end of the streak.
const gallopStreak = 16

// merge merges two spans of src, which it only reads, into dst.
func (c Comparison[E]) merge(dst, src []E, a, b span) {
	for a.size() > 0 && b.size() > 0 {
		steps := min(a.size(), b.size(), gallopStreak)
		restA, restB := c.mergeEnds(dst, src, a, b, steps)
		if restA.size() < 0 || restB.size() < 0 {
			break // both ends took one element, so the comparison is inconsistent
		}
		onlyA, onlyB := restB.lo == b.lo, restA.lo == a.lo
		dst, a, b = dst[steps:len(dst)-steps], restA, restB
		streak := 0
		switch {
		case len(dst) < gallopStreak || a.size() == 0 || b.size() == 0:
		case onlyA:
			streak = Gallop(a.size(), func(i int) bool { return c.less(&src[b.lo], &src[a.lo+i]) })
			a.lo += copy(dst[:streak], src[a.lo:])
		case onlyB:
			streak = Gallop(b.size(), func(i int) bool { return !c.less(&src[b.lo+i], &src[a.lo]) })
			b.lo += copy(dst[:streak], src[b.lo:])
		}
		dst = dst[streak:]
	}
	copy(dst[copy(dst, src[a.lo:a.hi]):], src[b.lo:b.hi])
}

// mergeEnds fills that many places at each end of dst, and returns what is left
// of the spans. With two ends and no branch on a result, the processor always
// has a second comparison to work on while the first waits for memory.
func (c Comparison[E]) mergeEnds(dst, src []E, a, b span, steps int) (restA, restB span) {
	// No span is shorter than steps, so these stay within it whatever the
	// comparison says, and the loop can do without bounds checks.
	_, _, _ = src[a.lo:a.hi][steps-1], src[b.lo:b.hi][steps-1], dst[steps-1]
	firstA, firstB, lastA, lastB := a.lo, b.lo, a.hi-1, b.hi-1
	from, front, back := &src[0], &dst[0], &dst[len(dst)-1]
	for i := range steps {
		// Each mask is all ones if b's element is the smaller.
		mask := call(c.Values, c.Pointers, offset(from, firstB), offset(from, firstA)) >> (bits.UintSize - 1)
		*offset(front, i) = *offset(from, firstA+(firstB-firstA)&mask)
		firstA, firstB = firstA+1+mask, firstB-mask

		mask = call(c.Values, c.Pointers, offset(from, lastB), offset(from, lastA)) >> (bits.UintSize - 1)
		*offset(back, -i) = *offset(from, lastB+(lastA-lastB)&mask)
		lastA, lastB = lastA+mask, lastB-1-mask
	}
	return span{firstA, lastA + 1}, span{firstB, lastB + 1}
}

func offset[E any](p *E, elements int) *E {
	return (*E)(unsafe.Add(unsafe.Pointer(p), elements*int(unsafe.Sizeof(*p))))
}
