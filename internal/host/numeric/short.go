package numeric

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

const (
	// InsertionLimit is the most elements for which choosing a method could take
	// longer than an insertion sort.
	InsertionLimit = 12
	// comparedLimit is the most for which, without vectors, a look for patterns costs more than it can gain.
	comparedLimit = 40
	// shortLimit is the most that SortShort looks at. Beyond it, Keys is as quick.
	shortLimit = 1024
)

// InsertionSort sorts x stably in the order of [cmp.Compare].
func InsertionSort[E cmp.Ordered](x []E) {
	for i := 1; i < len(x); i++ {
		// cmp.Less would test for a NaN at each step. For integers the second case is compiled away.
		switch e := x[i]; {
		case e < x[i-1]:
			x[i] = x[i-1]
			j := i - 1
			for ; j > 0 && e < x[j-1]; j-- {
				x[j] = x[j-1]
			}
			x[j] = e
		case isNaN(e):
			j := i
			for ; j > 0 && !isNaN(x[j-1]); j-- {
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
	if falls := x[0] > x[len(x)-1]; len(x) <= risingLimit(unsafe.Sizeof(x[0])) && !falls {
		InsertionSort(x)
		return true
	}
	for len(x) > 1 && isNaN(x[0]) { // these are in their place
		x = x[1:]
	}
	if len(x) > shortLimit {
		return false
	}
	if simd.Active() != simd.Go {
		// Reading so few takes less time than finding their trend.
		return len(x) <= 3*trendSteps && ascending(x) == len(x) || sortShortPresorted(x, isFloat, 2)
	}
	return ascending(x) == len(x) || reverseIfFalling(x) || sortShortWithoutVectors(x, isFloat)
}

// sortShortWithoutVectors leaves to pdqsort what a branch predictor makes quicker there than in
// a network: neighbours that seldom change direction, or often tie.
func sortShortWithoutVectors[E cmp.Ordered](x []E, isFloat bool) bool {
	if len(x) > comparedLimit {
		window := x[len(x)/2:][:min(len(x)/8+6, 32)]
		turns, ties, rose := 0, 0, 1
		for i := 1; i < len(window); i++ {
			rises := simd.Bit(window[i-1] <= window[i])
			turns, ties, rose = turns+(rises^rose), ties+simd.Bit(window[i-1] == window[i]), rises
		}
		// Among equal keys, insertion would carry each outlier all the way to an end.
		if turns <= 3 && ties < len(window)-3 && sortShortPresorted(x, isFloat, 9) {
			return true
		}
		if 3*turns > len(window) && 5*ties < len(window) {
			return false
		}
	}
	// isNaN is false at compile time for integers, so their programs link no second pdqsort.
	ones, first := [2]uint64{^uint64(0), ^uint64(0)}, unsafe.Pointer(&x[0])
	if isNaN(*(*E)(unsafe.Pointer(&ones))) {
		if unsafe.Sizeof(x[0]) == 4 && sortIfPositive(unsafe.Slice((*uint32)(first), len(x))) ||
			unsafe.Sizeof(x[0]) == 8 && sortIfPositive(unsafe.Slice((*uint64)(first), len(x))) {
			return true
		}
		if tiesDiffer(x) { // pdqsort is not stable
			return false
		}
	}
	slices.Sort(x)
	return true
}

// sortIfPositive sorts floats as integers, which compare sooner, if none is negative or a NaN.
func sortIfPositive[W keybits.Word](floats []W) bool {
	infinity := keybits.Infinity[W]()
	for _, bits := range floats {
		if bits > infinity {
			return false
		}
	}
	slices.Sort(floats)
	return true
}

// reverseIfFalling reverses x if each element is less than the one before, and reports whether it did.
func reverseIfFalling[E cmp.Ordered](x []E) bool {
	rest := x
	for len(rest) > 1 && rest[0] > rest[1] {
		rest = rest[1:]
	}
	if len(rest) == 1 {
		slices.Reverse(x)
	}
	return len(rest) == 1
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

func sortShortPresorted[E cmp.Ordered](x []E, isFloat bool, mostRepairs int) bool {
	switch trendOf(x) {
	case Mixed:
		return false
	case Falling:
		if reverseIfFalling(x) {
			return true
		}
		if isFloat && tiesDiffer(x) {
			return false
		}
		slices.Reverse(x)
	case Rising:
	}
	return partialInsertionSort(x, mostRepairs)
}

// partialInsertionSort sorts x unless that takes more than so many repairs or it meets a NaN.
// At each descent, the smaller goes back and the larger on, as far as they must.
func partialInsertionSort[E cmp.Ordered](x []E, mostRepairs int) bool {
	for i, repairs := 1, 0; ; repairs++ {
		if i += ascending(x[i-1:]) - 1; i == len(x) {
			return true
		}
		small, large := x[i], x[i-1]
		if isNaN(small) || isNaN(large) || repairs == min(4+i/16, mostRepairs) {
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
		if e != zero && !isNaN(e) {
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
