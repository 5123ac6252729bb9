package cpu_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/proptest"
)

func newSorter(t testing.TB, workers int) *cpu.Sorter {
	s := cpu.New(cpu.Config{Workers: workers})
	t.Cleanup(func() { s.Close() })
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func random[K any](n int, draw func(r *rand.Rand) K) []K {
	r, keys := rand.New(rand.NewPCG(1, 2)), make([]K, n)
	for i := range keys {
		keys[i] = draw(r)
	}
	return keys
}

func TestSmallInputs(t *testing.T) {
	proptest.Config{Trials: 1200}.Check(t, newSorter(t, 1))
}

// These lengths reach batches on several workers, and slices that share them all.
func TestLargeInputs(t *testing.T) {
	config := proptest.Config{Trials: 40, MaxLen: layout.MinShared + layout.BatchKeys}
	if testing.Short() {
		config.MaxLen = 2 * layout.BatchKeys
	}
	config.Check(t, newSorter(t, 5))
}

// A division is an option, and the slice that it puts each of sharedKeys keys in.
type division struct {
	option lanesort.Option
	slice  func(i int) int
}

const sharedKeys = (2*layout.MinShared/100 + 1) * 100

// Each has slices long enough for all the workers to share. Random cases seldom do.
var sharedLayouts = map[string]division{
	"inner axis": {lanesort.Axis([]int{sharedKeys / 2, 2}, 0), func(i int) int { return i % 2 }},
	"segments":   {lanesort.Segments([]int{0, 9, 9, sharedKeys}), func(i int) int { return min(i/9, 1) }},
}

// expect returns the flat permutation that sorts each slice by compare.
func (l division) expect(compare func(i, j int) int) []int {
	bySlice := func(i, j int) int { return cmp.Compare(l.slice(i), l.slice(j)) }
	places := proptest.Oracle(sharedKeys, bySlice)
	perm := make([]int, sharedKeys)
	for i, from := range proptest.Oracle(sharedKeys, func(i, j int) int { return cmp.Or(bySlice(i, j), compare(i, j)) }) {
		perm[places[i]] = from
	}
	return perm
}

func TestSlicesSharedByAllWorkers(t *testing.T) {
	s, ctx := newSorter(t, 3), t.Context()
	// Ties come in runs of every length: one huge, some long, many short.
	first := random(sharedKeys, func(r *rand.Rand) uint64 {
		return []uint64{0, 0, 0, 0, 1 << 63, r.Uint64N(50), r.Uint64N(20_000)}[r.IntN(7)]
	})
	second := random(sharedKeys, func(r *rand.Rand) float32 { return float32(r.NormFloat64()) })
	texts := make([]string, sharedKeys)
	for i, key := range first {
		texts[i] = fmt.Sprintf("%016x", key)
	}
	cols := []lanesort.Column{lanesort.Col(first), lanesort.Col(second).Desc()}

	for name, l := range sharedLayouts {
		if testing.Short() && name != "inner axis" {
			continue
		}
		byFirst := l.expect(func(i, j int) int { return cmp.Compare(first[i], first[j]) })
		byBoth := l.expect(func(i, j int) int { return cmp.Or(cmp.Compare(first[i], first[j]), cmp.Compare(second[j], second[i])) })
		got := make([]int, sharedKeys)
		check := func(call string, want []int, err error) {
			t.Helper()
			must(t, err)
			for i := range want {
				if name == "inner axis" && call != "Pairs" {
					got[i] = 2*got[i] + i%2
				}
				if got[i] != want[i] {
					t.Fatalf("%s, %s: index %d is %d, want %d", name, call, i, got[i], want[i])
				}
			}
			for i := range got {
				got[i] = i
			}
		}
		check("Perm", byFirst, lanesort.Perm(ctx, s, first, got, l.option))
		check("Pairs", byFirst, lanesort.Pairs(ctx, s, slices.Clone(first), got, l.option))
		check("Pairs", byFirst, lanesort.Pairs(ctx, s, slices.Clone(texts), got, l.option))
		check("Perm of strings", byFirst, lanesort.Perm(ctx, s, texts, got, l.option))
		check("LowMemory", byFirst, lanesort.Perm(ctx, s, first, got, l.option, lanesort.LowMemory()))
		check("PermBy", byBoth, lanesort.PermBy(ctx, s, cols, got, l.option))
		check("PermBy with LowMemory", byBoth, lanesort.PermBy(ctx, s, cols, got, l.option, lanesort.LowMemory()))
		for _, k := range []int{1, 700, 16_000, 100_000} {
			if count := k * (l.slice(1) + 1); name != "segments" {
				check("TopK "+strconv.Itoa(k), byFirst[:count], lanesort.TopK(ctx, s, first, k, got[:count], l.option))
			}
		}
	}
}

// A gate is a context that holds up its first user until opened.
type gate struct {
	context.Context
	once          sync.Once
	entered, open chan struct{}
}

func (g *gate) Err() error {
	g.once.Do(func() {
		close(g.entered)
		<-g.open
	})
	return nil
}

func TestCloseWaitsForRunningCalls(t *testing.T) {
	s := newSorter(t, 2)
	keys := random(100_000, (*rand.Rand).Uint64)
	g := &gate{Context: t.Context(), entered: make(chan struct{}), open: make(chan struct{})}
	result := make(chan error, 1)
	go func() { result <- lanesort.Keys(g, s, keys) }()
	<-g.entered
	go close(g.open)
	must(t, s.Close())
	if !slices.IsSorted(keys) {
		t.Error("Close returned before the running call")
	}
	must(t, <-result)

	if err := lanesort.Keys(t.Context(), s, keys); !errors.Is(err, lanesort.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
	must(t, s.Close())
}

func TestSorterMustComeFromNew(t *testing.T) {
	for _, s := range []*cpu.Sorter{nil, {}} {
		numbers, words := []int{2, 1}, []string{"b", "a"}
		for _, err := range []error{
			lanesort.Keys(t.Context(), s, numbers),
			lanesort.Keys(t.Context(), s, words),
			lanesort.Pairs(t.Context(), s, numbers, words),
		} {
			if !errors.Is(err, lanesort.ErrInvalid) {
				t.Errorf("got %v", err)
			}
		}
	}
}
