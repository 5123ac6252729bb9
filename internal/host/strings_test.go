package host

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/workers"
)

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
	shrinkLimits(t, false)
	pools := []*workers.Pool{workers.NewPool(1), workers.NewPool(4)}
	for pattern := range stringPatterns {
		for _, n := range []int{0, 1, 2, 3, 4, 6, 48, 49, 100, 256, 257, 3000} {
			input := generateStrings(pattern, n)
			for i, descending := range []bool{false, true} {
				wantPerm := stablePerm(input, func(a, b string) int { return (1 - 2*i) * strings.Compare(a, b) })
				for _, pool := range pools {
					name := fmt.Sprintf("%d %s, descending %v, %d workers", n, pattern, descending, pool.Workers())
					x, perm := slices.Clone(input), make([]uint32, n)
					if err := StringPerm(t.Context(), pool, x, perm, descending); err != nil || !slices.Equal(perm, wantPerm) {
						t.Fatalf("StringPerm of %s is wrong (error %v)", name, err)
					}
					if err := Strings(t.Context(), pool, x, descending); err != nil || !slices.Equal(x, gathered(input, wantPerm)) {
						t.Fatalf("Strings of %s is wrong (error %v)", name, err)
					}
				}
			}
		}
	}
}

func TestCancelledStringsAreAPermutation(t *testing.T) {
	shrinkLimits(t, false)
	for _, pool := range []*workers.Pool{workers.NewPool(1), workers.NewPool(4)} {
		for _, pattern := range []string{"words", "paths", "staircase", "long prefix", "few long"} {
			input := generateStrings(pattern, 1500)
			want := slices.Sorted(slices.Values(input))
			cancelEverywhere(t, func(ctx context.Context) error {
				x := slices.Clone(input)
				err := Strings(ctx, pool, x, false)
				if err != nil {
					slices.Sort(x)
				}
				if !slices.Equal(x, want) {
					t.Fatalf("%s lost data (error %v)", pattern, err)
				}
				return err
			})
		}
	}
}
