package compare

import "sort"

// Gallop returns the first index in [0, n) for which past is true, or n, in
// time logarithmic in that index.
func Gallop(n int, past func(i int) bool) int {
	lo, hi := 0, 0
	for hi < n && !past(hi) {
		lo, hi = hi+1, hi+min(hi+1, n-hi)
	}
	return lo + sort.Search(hi-lo, func(i int) bool { return past(lo + i) })
}

// MergePath returns how many of the first n elements of a stable merge come from
// its left run. before reports whether an element of the right run sorts strictly
// before one of the left. The answer is in range whatever it says.
//
// See Odeh et al., "Merge Path: Parallel Merging Made Simple" (2012).
func MergePath(n, lefts, rights int, before func(right, left int) bool) int {
	least, most := max(0, n-rights), min(n, lefts)
	return least + sort.Search(most-least, func(i int) bool { return before(n-least-i-1, least+i) })
}
