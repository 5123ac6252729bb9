package strsort

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/host/compare"
	"github.com/lanesort/lanesort/internal/host/simd"
)

// This file has the inputs on which a comparison or two for each string beats
// the radix sort.

// stringsPerCheck is how many strings are compared between looks at the context.
const stringsPerCheck = 1 << 16

// byBytes compares strings in that direction.
func byBytes(ctx context.Context, descending bool) compare.Comparison[string, compare.ByValue] {
	if descending {
		return compare.Comparison[string, compare.ByValue]{Context: ctx, Values: func(a, b string) int { return strings.Compare(b, a) }}
	}
	return compare.Comparison[string, compare.ByValue]{Context: ctx, Values: strings.Compare}
}

// hasPattern reports whether x starts with a run, as random strings seldom do.
func hasPattern(x []string) bool {
	const run = 6
	falls := x[1] < x[0]
	for i := 2; i < run; i++ {
		if x[i] < x[i-1] != falls {
			return false
		}
	}
	return true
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

// longString is the length from which comparing in vector code may beat caching
// seven bytes at a time.
const longString = 128

func areLong(x []string) bool { return len(x[0])+len(x[len(x)/2])+len(x[len(x)-1]) >= 3*longString }

// isStaircase reports whether strings seem to part from one another at many
// different depths, as periodic ones do. Each round of the radix sort would then
// settle only a few.
func isStaircase(x []string) bool {
	var shared [8]int
	gap := len(x) / (len(shared) + 1)
	for i := range shared {
		shared[i] = commonPrefix(x[i*gap], x[(i+1)*gap])
	}
	slices.Sort(shared[:])
	steps := 0
	for i := 1; i < len(shared); i++ {
		steps += simd.Bit(shared[i]-shared[i-1] > prefixBytes)
	}
	return steps >= 3 && shared[len(shared)/2] >= longString
}
