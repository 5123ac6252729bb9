package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// shrinkLimits makes a few thousand elements take the paths of many millions.
func shrinkLimits(t *testing.T) {
	old := limits
	t.Cleanup(func() { limits = old })
	limits.shared, limits.grain, limits.cachedBytes, limits.tallied = 300, 128, 256, 400
}

func generate[W keybits.Word](d sorttest.Distribution, n int, o keybits.Order) []W {
	keys := make([]W, n)
	sorttest.FillBits(keys, d.Source(sorttest.Format{Width: keybits.Width[W](), Signed: o.Kind == job.Signed, Float: o.Kind == job.Float}, n, 1))
	return keys
}

func indices(n int) []uint32 {
	perm := make([]uint32, n)
	layout.Iota(perm, 0)
	return perm
}

// stablePerm is the oracle.
func stablePerm[E any](x []E, compare func(a, b E) int) []uint32 {
	perm := indices(len(x))
	slices.SortFunc(perm, func(a, b uint32) int { return cmp.Or(compare(x[a], x[b]), cmp.Compare(a, b)) })
	return perm
}

func gathered[E any, V uint32 | uint64](x []E, perm []V) []E {
	out := make([]E, len(perm))
	for i, from := range perm {
		out[i] = x[from]
	}
	return out
}

func isPermutation(perm []uint32) bool {
	return slices.Equal(slices.Sorted(slices.Values(perm)), indices(len(perm)))
}

func TestNumbersMatchOracle(t *testing.T) {
	integers := []keybits.Order{{}, {Kind: job.Signed, Descending: true}, {SkipLow: 2, SkipHigh: 3}}
	all := slices.Concat(integers, []keybits.Order{{Kind: job.Float}, {Kind: job.Float, Descending: true}})
	shrinkLimits(t)
	checkNumbers[uint8](t, integers)
	checkNumbers[uint16](t, integers)
	checkNumbers[uint32](t, all)
	checkNumbers[uint64](t, all)
}

func checkNumbers[W keybits.Word](t *testing.T, orders []keybits.Order) {
	sizes, pools := []int{1, 301, 2003}, []*workers.Pool{workers.NewPool(7), workers.NewPool(1)}
	if testing.Short() {
		sizes, pools = []int{1100}, pools[:1]
	}
	for _, pattern := range append(slices.Clone(sorttest.All), sorttest.Reversed.With(3), sorttest.Gaps.With(0.5)) {
		for _, n := range sizes {
			for _, o := range orders {
				checkKeys(t, fmt.Sprintf("%d %T, %s, %+v", n, W(0), pattern, o), generate[W](pattern, n, o), o, pools...)
			}
		}
	}
}

func checkKeys[W keybits.Word](t *testing.T, name string, input []W, o keybits.Order, pools ...*workers.Pool) {
	t.Helper()
	wantPerm := stablePerm(input, func(a, b W) int { return cmp.Compare(keybits.OrderedBits(o, a), keybits.OrderedBits(o, b)) })
	want := gathered(input, wantPerm)
	for _, pool := range pools {
		keys := slices.Clone(input)
		if err := Keys(t.Context(), pool, keys, o); err != nil || !slices.Equal(keys, want) {
			t.Fatalf("Keys of %s on %d workers is wrong (error %v)", name, pool.Workers(), err)
		}
		keys, values := slices.Clone(input), indices(len(input))
		if err := Pairs(t.Context(), pool, keys, values, o); err != nil || !slices.Equal(keys, want) || !slices.Equal(values, wantPerm) {
			t.Fatalf("Pairs of %s on %d workers is wrong (error %v)", name, pool.Workers(), err)
		}
		keys, perm := slices.Clone(input), make([]uint64, len(input))
		err := Perm(t.Context(), pool, keys, perm, o)
		if err != nil || !slices.Equal(keys, input) || !slices.Equal(gathered(indices(len(input)), perm), wantPerm) {
			t.Fatalf("Perm of %s on %d workers is wrong (error %v)", name, pool.Workers(), err)
		}
	}
}

func TestNumbersAtRealLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("sorts millions of keys")
	}
	pool := workers.NewPool(4)
	checkKeys(t, "skewed keys", sorttest.Keys[uint64](sorttest.Magnitudes, limits.shared+1, 1), keybits.Order{}, pool)

	input := sorttest.Keys[uint32](sorttest.Uniform, 3<<20, 1)
	keys, values := slices.Clone(input), indices(len(input))
	if err := Pairs(t.Context(), pool, keys, values, keybits.Order{}); err != nil {
		t.Fatal(err)
	}
	for i, from := range values {
		if keys[i] != input[from] || i > 0 && cmp.Or(cmp.Compare(keys[i-1], keys[i]), cmp.Compare(values[i-1], from)) >= 0 {
			t.Fatalf("pair %d is out of place", i)
		}
	}
}

// cancelEverywhere calls try with contexts that end later and later, until one
// lasts to the end.
func cancelEverywhere(t *testing.T, try func(ctx context.Context) error) {
	t.Helper()
	for asks := 0; ; asks += 1 + asks/4 {
		ctx := sorttest.Countdown(t.Context(), asks)
		err := try(ctx)
		if err != nil && !errors.Is(err, context.Canceled) || err == nil && asks == 0 {
			t.Fatalf("cancelled after %d checks: error %v", asks, err)
		}
		if err == nil {
			return
		}
	}
}

func TestCancelledNumbersKeepTheirPairs(t *testing.T) {
	shrinkLimits(t)
	const n = 2500
	var o keybits.Order
	for _, pool := range []*workers.Pool{workers.NewPool(1), workers.NewPool(4)} {
		for _, pattern := range []sorttest.Distribution{sorttest.Uniform, sorttest.Reversed, sorttest.Few, sorttest.Appended, sorttest.Nested} {
			input := sorttest.Keys[uint64](pattern, n, 1)
			want := slices.Sorted(slices.Values(input))
			cancelEverywhere(t, func(ctx context.Context) error {
				keys, values := slices.Clone(input), indices(n)
				err := Pairs(ctx, pool, keys, values, o)
				if !isPermutation(values) || !slices.Equal(keys, gathered(input, values)) || err == nil && !slices.IsSorted(keys) {
					t.Fatalf("Pairs of %s lost data (error %v)", pattern, err)
				}
				return err
			})
			cancelEverywhere(t, func(ctx context.Context) error {
				keys := slices.Clone(input)
				err := Keys(ctx, pool, keys, o)
				if err != nil {
					slices.Sort(keys)
				}
				if !slices.Equal(keys, want) {
					t.Fatalf("Keys of %s lost data (error %v)", pattern, err)
				}
				return err
			})
			cancelEverywhere(t, func(ctx context.Context) error {
				keys, perm := slices.Clone(input), indices(n)
				err := Perm(ctx, pool, keys, perm, o)
				if !slices.Equal(keys, input) || !isPermutation(perm) || err == nil && !slices.Equal(gathered(input, perm), want) {
					t.Fatalf("Perm of %s lost data (error %v)", pattern, err)
				}
				return err
			})
		}
	}
}

func TestOneWorkerWatchesTheContextThroughout(t *testing.T) {
	keys := sorttest.Keys[uint32](sorttest.Uniform, 1<<20, 1)
	ctx := sorttest.Countdown(t.Context(), 16)
	if err := Keys(ctx, workers.NewPool(1), keys, keybits.Order{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("error %v, want cancellation", err)
	}
	if slices.IsSorted(keys) {
		t.Error("the sort ran to its end")
	}
}
