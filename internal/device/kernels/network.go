package kernels

import "math/bits"

// networks are those that a kernel can unroll, by name.
var networks = map[string]func(n int) [][2]int{"sorting": sortingNetwork, "merging": mergingNetwork, "stable": stableNetwork}

// stableNetwork returns the comparators of odd-even transposition sort. They join only
// neighbours, so items that tie keep their order.
func stableNetwork(n int) (comparators [][2]int) {
	for round := range n {
		for i := round % 2; i+1 < n; i += 2 {
			comparators = append(comparators, [2]int{i, i + 1})
		}
	}
	return comparators
}

// sortingNetwork returns the comparators of Batcher's odd-even merge sort of n
// items: those of the next power of two that stay within n.
func sortingNetwork(n int) (comparators [][2]int) {
	for run := 1; run < n; run *= 2 {
		comparators = appendMerges(comparators, run, 0, n)
	}
	return comparators
}

// mergingNetwork returns the comparators that sort n items whose two halves are
// sorted. The first half has any odd item.
func mergingNetwork(n int) [][2]int {
	half := (n + 1) / 2
	run := 1 << bits.Len(uint(half-1))
	return appendMerges(nil, run, run-half, n)
}

// appendMerges appends Batcher's merges of runs in pairs, as far as they touch only
// the n items from first on. Those before count as least, and those after as greatest.
func appendMerges(comparators [][2]int, run, first, n int) [][2]int {
	for distance := run; distance > 0; distance /= 2 {
		for i := first; i+distance < first+n; i++ {
			j := i + distance
			// The first step joins the runs; later ones, odd blocks to the next.
			if i/(2*run) == j/(2*run) && (distance == run || i&distance != 0) {
				comparators = append(comparators, [2]int{i - first, j - first})
			}
		}
	}
	return comparators
}
