package strsort

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/workers"
)

// shrinkGrain makes a few thousand strings take the paths of many millions.
func shrinkGrain(t *testing.T) {
	old := grain
	t.Cleanup(func() { grain = old })
	grain = 16
}

func randomString(r *rand.Rand, alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

var stringPatterns = map[string]func(r *rand.Rand, i, n int) string{
	"words":         func(r *rand.Rand, _, _ int) string { return randomString(r, "abc", r.IntN(12)) },
	"extreme bytes": func(r *rand.Rand, _, _ int) string { return randomString(r, "\x00\x00\x00\xff", r.IntN(20)) },
	"only zeros":    func(r *rand.Rand, _, _ int) string { return randomString(r, "\x00", r.IntN(24)) },
	"long prefix": func(r *rand.Rand, _, _ int) string {
		return strings.Repeat("x", 200) + randomString(r, "ab", r.IntN(9))
	},
	"staircase":      func(r *rand.Rand, _, _ int) string { return strings.Repeat("a", r.IntN(700)) + "b" },
	"periodic":       func(r *rand.Rand, _, _ int) string { return strings.Repeat("abc", 400)[3*r.IntN(400):] },
	"few long":       func(r *rand.Rand, _, _ int) string { return strings.Repeat(randomString(r, "abc", 1), 30) },
	"constant":       func(*rand.Rand, int, int) string { return "the same thing" },
	"sorted":         func(_ *rand.Rand, i, _ int) string { return fmt.Sprintf("%09d", i/2) },
	"reversed":       func(_ *rand.Rand, i, n int) string { return fmt.Sprintf("%09d", n-i) },
	"reversed, ties": func(_ *rand.Rand, i, n int) string { return fmt.Sprintf("%09d", (n-i)/2) },
	"nearly sorted": func(r *rand.Rand, i, n int) string {
		if r.IntN(n) < 4 {
			i = r.IntN(n)
		}
		return fmt.Sprintf("%09d", i/3)
	},
	"nearly reversed": func(r *rand.Rand, i, n int) string {
		if r.IntN(n) < 4 {
			i = r.IntN(n)
		}
		return fmt.Sprintf("%09d", n-i)
	},
	"teeth":      func(_ *rand.Rand, i, n int) string { return fmt.Sprintf("%09d", i%(n/5+1)) },
	"pipe organ": func(_ *rand.Rand, i, n int) string { return fmt.Sprintf("%09d", min(i, n-i)) },
	"paths": func(r *rand.Rand, _, _ int) string {
		return "/usr/share/" + randomString(r, "aaab", 1) + "/documentation/" + randomString(r, "xyz", r.IntN(10))
	},
}

func generateStrings(pattern string, n int) []string {
	r := rand.New(rand.NewPCG(2, uint64(n)))
	x := make([]string, n)
	for i := range x {
		x[i] = stringPatterns[pattern](r, i, n)
	}
	return x
}

func TestStringsMatchOracle(t *testing.T) {
	shrinkGrain(t)
	pools := []*workers.Pool{workers.NewPool(1), workers.NewPool(4)}
	for pattern := range stringPatterns {
		for _, n := range []int{0, 1, 2, 3, 4, 6, 48, 49, 100, 256, 257, 3000} {
			input := generateStrings(pattern, n)
			for i, descending := range []bool{false, true} {
				wantPerm := make([]uint32, n)
				layout.Iota(wantPerm, 0)
				slices.SortStableFunc(wantPerm, func(a, b uint32) int { return (1 - 2*i) * strings.Compare(input[a], input[b]) })
				want := make([]string, n)
				for at, from := range wantPerm {
					want[at] = input[from]
				}
				for _, pool := range pools {
					name := fmt.Sprintf("%d %s, descending %v, %d workers", n, pattern, descending, pool.Workers())
					x, perm := slices.Clone(input), make([]uint32, n)
					if err := Perm(t.Context(), pool, x, perm, descending); err != nil || !slices.Equal(perm, wantPerm) {
						t.Fatalf("Perm of %s is wrong (error %v)", name, err)
					}
					if err := Sort(t.Context(), pool, x, descending); err != nil || !slices.Equal(x, want) {
						t.Fatalf("Sort of %s is wrong (error %v)", name, err)
					}
					copy(x, input)
					layout.Iota(perm, 0)
					if err := Pairs(t.Context(), pool, x, perm, descending); err != nil || !slices.Equal(x, want) || !slices.Equal(perm, wantPerm) {
						t.Fatalf("Pairs of %s is wrong (error %v)", name, err)
					}
				}
			}
		}
	}
}

func TestCancelledStringsAreAPermutation(t *testing.T) {
	shrinkGrain(t)
	for _, pool := range []*workers.Pool{workers.NewPool(1), workers.NewPool(4)} {
		for _, pattern := range []string{"words", "paths", "staircase", "long prefix", "few long"} {
			input := generateStrings(pattern, 1500)
			want := slices.Sorted(slices.Values(input))
			for asks, err := 0, context.Canceled; err != nil; asks += 1 + asks/4 {
				x := slices.Clone(input)
				if err = Sort(sorttest.Countdown(t.Context(), asks), pool, x, false); err != nil {
					slices.Sort(x)
				}
				if !slices.Equal(x, want) || err == nil && asks == 0 {
					t.Fatalf("%s, cancelled after %d checks: error %v, sorted %v", pattern, asks, err, slices.IsSorted(x))
				}
			}
		}
	}
}
