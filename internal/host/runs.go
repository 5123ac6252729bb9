package host

import (
	"cmp"
	"slices"

	"github.com/lanesort/lanesort/internal/host/numeric"
)

const (
	mostRuns    = 8 // three rounds of merging
	shortestRun = 4 // on average; chance alone makes shorter ones
)

// MergeRuns sorts x stably if it is a few rising or falling runs, and reports whether
// it did. If not, it has kept ties in order. x has at most numeric.SmallLimit elements.
func MergeRuns[E cmp.Ordered](x []E) bool {
	var starts [mostRuns + 1]int
	runs := 0
	for lo := 0; lo < len(x); runs++ {
		hi := lo + 1
		for hi < len(x) && x[hi-1] <= x[hi] {
			hi++
		}
		if hi == lo+1 {
			for hi < len(x) && x[hi-1] > x[hi] {
				hi++
			}
			slices.Reverse(x[lo:hi])
		}
		patternless := runs == mostRuns || hi < shortestRun*(runs+1) && hi < len(x)
		if patternless || x[lo] != x[lo] { //nolint:gocritic // a NaN, which is always a run by itself
			return false
		}
		lo, starts[runs+1] = hi, hi
	}
	if runs > 1 {
		mergeAll(x, starts[:runs+1])
	}
	return true
}

func mergeAll[E cmp.Ordered](x []E, starts []int) {
	var buffer [numeric.SmallLimit]E
	runs := len(starts) - 1
	for step := 1; step < runs; step *= 2 {
		for i := 0; i+step < runs; i += 2 * step {
			lo, middle, hi := starts[i], starts[i+step], starts[min(i+2*step, runs)]
			mergeInto(x[lo:hi], buffer[:copy(buffer[:], x[lo:middle])])
		}
	}
}

// mergeInto merges early, a copy of the start of x, with the rest of x.
func mergeInto[E cmp.Ordered](x, early []E) {
	at := 0
	for late := len(early); len(early) > 0 && late < len(x); at++ {
		if x[late] < early[0] {
			x[at], late = x[late], late+1
		} else {
			x[at], early = early[0], early[1:]
		}
	}
	copy(x[at:], early)
}
