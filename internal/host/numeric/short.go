package numeric

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
)

const (
	// InsertionLimit is the most elements for which choosing a method could take
	// longer than an insertion sort.
	InsertionLimit = 12
	// shortLimit is the most that SortShort looks at. Beyond it, Keys is as quick.
	shortLimit = 1024
)

// InsertionSort sorts x stably in the order of [cmp.Compare].
func InsertionSort[E cmp.Ordered](x []E) {
	for i := 1; i < len(x); i++ {
		if e := x[i]; cmp.Less(e, x[i-1]) {
			x[i] = x[i-1]
			j := i - 1
			for ; j > 0 && cmp.Less(e, x[j-1]); j-- {
				x[j] = x[j-1]
			}
			x[j] = e
		}
	}
}

// SortShort sorts two or more numbers stably if they are few and have a pattern, and reports
// whether it did. If not, it has kept ties in order. It compares the caller's own type, for
// inputs that are finished before Keys would have chosen a method.
func SortShort[E cmp.Ordered](x []E, isFloat bool) bool {
	if len(x) <= risingLimit(unsafe.Sizeof(x[0])) && !(x[0] > x[len(x)-1]) {
		InsertionSort(x)
		return true
	}
	return len(x) <= shortLimit && (sortShortPresorted(x, isFloat) || simd.Active() == simd.Go && sortPredictable(x, isFloat))
}

// risingLimit returns the most keys of that size which, unless they fall, a network
// might sort more slowly than insertion does.
func risingLimit(bytes uintptr) int {
	switch {
	case simd.Active() == simd.Go:
		return 24
	case bytes == 8:
		return 15
	}
	return 0
}

func sortShortPresorted[E cmp.Ordered](x []E, isFloat bool) bool {
	for len(x) > 1 && isNaN(x[0]) { // these are in their place
		x = x[1:]
	}
	switch trendOf(x) {
	case Mixed:
		return false
	case Falling:
		if isFloat && tiesDiffer(x) {
			return false
		}
		slices.Reverse(x)
	case Rising:
	}
	return partialInsertionSort(x)
}

// partialInsertionSort sorts x unless that takes more than a few repairs or it meets a NaN.
// At each descent, the smaller goes back and the larger on, as far as they must.
func partialInsertionSort[E cmp.Ordered](x []E) bool {
	const mostRepairs = 8
	for i, repairs := 1, 0; ; repairs++ {
		if i += ascending(x[i-1:]) - 1; i == len(x) {
			return true
		}
		small, large := x[i], x[i-1]
		if isNaN(small) || isNaN(large) || repairs > min(3+i/16, mostRepairs) {
			return false
		}
		j := i - 1
		for ; j > 0 && small < x[j-1]; j-- {
			x[j] = x[j-1]
		}
		x[j] = small
		for j = i; j+1 < len(x) && x[j+1] < large; j++ {
			x[j] = x[j+1]
		}
		x[j] = large
	}
}

// ascending returns how many of the first elements of x, which has some, are in order.
func ascending[E cmp.Ordered](x []E) int {
	rest := x
	for len(rest) > 4 && rest[0] <= rest[1] && rest[1] <= rest[2] && rest[2] <= rest[3] && rest[3] <= rest[4] {
		rest = rest[4:]
	}
	for len(rest) > 1 && rest[0] <= rest[1] {
		rest = rest[1:]
	}
	return len(x) - len(rest) + 1
}

func isNaN[E cmp.Ordered](e E) bool { return e != e } //nolint:gocritic // only a NaN differs from itself

// tiesDiffer reports whether floats could tie without being identical: whether their
// zeros and NaNs have more than one pattern of bits.
func tiesDiffer[E cmp.Ordered](x []E) bool {
	var zero E
	all, some := ^uint64(0), uint64(0)
	for i, e := range x {
		if e < zero || e > zero {
			continue
		}
		bits := uint64(*(*uint32)(unsafe.Pointer(&x[i])))
		if unsafe.Sizeof(e) == 8 {
			bits = *(*uint64)(unsafe.Pointer(&x[i]))
		}
		all, some = all&bits, some|bits
	}
	return some&^all != 0
}

// sortPredictable sorts x if its neighbours seldom change direction, or often tie.
// A branch predictor then makes pdqsort quicker than a network without vectors.
func sortPredictable[E cmp.Ordered](x []E, isFloat bool) bool {
	window := x[max(len(x)/2-16, 0):min(len(x)/2+16, len(x))]
	turns, ties, rose := 0, 0, 1
	for i := 1; i < len(window); i++ {
		rises := simd.Bit(window[i-1] <= window[i])
		turns, ties, rose = turns+(rises^rose), ties+simd.Bit(window[i-1] == window[i]), rises
	}
	if 3*turns > len(window) && 5*ties < len(window) || isFloat && tiesDiffer(x) {
		return false
	}
	slices.Sort(x)
	return true
}
