package strsort

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/host/compare"
)

// This file has the inputs on which a comparison or two for each string beats
// the radix sort.

// stringsPerCheck is how many strings are compared between looks at the context.
const stringsPerCheck = 1 << 16

// before reports whether a sorts strictly before b.
func before(a, b string, descending bool) bool {
	if descending {
		return b < a
	}
	return a < b
}

// settleStrings sorts x, and reports that it did, if x is in order or in reverse
// order but for a few strings. Otherwise it gives up early.
func settleStrings(ctx context.Context, x []string, descending bool) bool {
	n := len(x)
	mostMoves := min(n/32+1, 8)
	if before(x[n/2], x[n/4], descending) && before(x[n-n/4], x[n/2], descending) {
		if !settleStrings(ctx, x, !descending) {
			return false
		}
		slices.Reverse(x)
		return true
	}
	for i, moves := 0, 0; ; moves++ {
		if i += runOfStrings(ctx, x[i:], descending); i == n {
			return true
		}
		// Disorder that goes on, with this much still to come, is not a few strays.
		if moves == mostMoves || ctx.Err() != nil || i < n-n/4 && runOfStrings(ctx, x[i+1:i+5], descending) < 4 {
			return false
		}
		// Either x[i] belongs further left, or x[i-1] further right, or both.
		small, large := x[i], x[i-1]
		left := i - 1 - compare.Gallop(i-1, func(j int) bool { return !before(small, x[i-2-j], descending) })
		copy(x[left+1:i], x[left:])
		x[left] = small
		right := i + compare.Gallop(n-i-1, func(j int) bool { return !before(x[i+1+j], large, descending) })
		copy(x[i:right], x[i+1:])
		x[right] = large
		i--
	}
}

// runOfStrings returns the length of the sorted run that x starts with, or less
// once ctx is done.
func runOfStrings(ctx context.Context, x []string, descending bool) int {
	for lo := 1; lo < len(x); lo += stringsPerCheck {
		if lo > 1 && ctx.Err() != nil {
			return lo
		}
		hi := min(lo+stringsPerCheck, len(x))
		smaller, larger := x[lo-1:hi-1], x[lo:hi]
		if descending {
			smaller, larger = larger, smaller
		}
		if i := firstInversion(smaller, larger); i < len(smaller) {
			return lo + i
		}
	}
	return len(x)
}

// firstInversion is not inlined, so that few variables outlive each comparison.
//
//go:noinline
func firstInversion(smaller, larger []string) int {
	larger = larger[:len(smaller)]
	for i := range smaller {
		if larger[i] < smaller[i] {
			return i
		}
	}
	return len(smaller)
}

// hasPattern reports whether x starts with a run, as random strings seldom do.
func hasPattern(x []string) bool {
	const run = 6
	descending := x[run-1] < x[0]
	return runOfStrings(context.Background(), x[:run], descending) == run
}

// commonString draws one of x, and reports whether it seems to fill a quarter of
// x. Chance keeps any input from fooling it again and again.
func commonString(x []string) (string, bool) {
	const looks = 12
	stride := len(x) / looks
	drawn, found := x[rand.IntN(len(x))], 0
	for i := rand.IntN(stride); i < len(x); i += stride {
		if x[i] == drawn {
			found++
		}
	}
	return drawn, found >= looks/4
}

// splitAround gathers the copies of pivot in their place, and returns what lies
// before and after them. It stops short once ctx is done.
func splitAround(ctx context.Context, x []string, pivot string, descending bool) (early, late []string) {
	lo, hi := 0, len(x)
	for i, step := 0, 1; i < hi && (step%stringsPerCheck != 0 || ctx.Err() == nil); step++ {
		switch order := strings.Compare(x[i], pivot); {
		case order == 0:
			i++
		case order < 0 != descending:
			x[lo], x[i] = x[i], x[lo]
			lo, i = lo+1, i+1
		default:
			hi--
			x[hi], x[i] = x[i], x[hi]
		}
	}
	return x[:lo], x[hi:]
}
