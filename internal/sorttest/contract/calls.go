package contract

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
)

// The tests here are of calls that take several jobs, or work on the host between them.

func mustKeepHits(t *testing.T, what string, hits []drivertest.Hit) {
	t.Helper()
	byRay := slices.SortedFunc(slices.Values(hits), func(a, b drivertest.Hit) int { return cmp.Compare(a.Ray, b.Ray) })
	if !slices.Equal(byRay, drivertest.Hits(len(hits))) {
		t.Errorf("%s lost an element", what)
	}
}

// testInconsistentComparator plays rock, paper, scissors in both twins.
func testInconsistentComparator(t *testing.T, s lanesort.Sorter, large int) {
	circular := lanesort.Comparator[drivertest.Hit]{
		Compare: func(a, b *drivertest.Hit) int { return [...]int{0, -1, 1}[(b.Material%3+3-a.Material%3)%3] },
		WGSL: `struct Element { ray: u32, depth: i32, material: u32 }
fn less(a: Element, b: Element) -> bool { return (b.material % 3u + 3u - a.material % 3u) % 3u == 1u; }`,
	}
	n := min(large, 5000) &^ 1
	for name, layout := range map[string]lanesort.Option{
		"flat": {}, "segments": lanesort.Segments([]int{1, 9, n - 1}), "columns": lanesort.Axis([]int{n / 2, 2}, 0),
	} {
		hits := drivertest.Hits(n)
		switch err := lanesort.SortWith(t.Context(), s, hits, circular, layout); {
		case err == nil:
			mustKeepHits(t, name, hits)
		case !errors.Is(err, lanesort.ErrInvalid) || !slices.Equal(hits, drivertest.Hits(n)):
			t.Errorf("%s: got %v, want nil, or ErrInvalid and nothing moved", name, err)
		}
	}

	hits, panicking := drivertest.Hits(n), drivertest.ByMaterial
	panicking.Compare = func(a, b *drivertest.Hit) int {
		if a.Ray == uint32(n-9) || b.Ray == uint32(n-9) {
			panic("boom")
		}
		return drivertest.ByMaterial.Compare(a, b)
	}
	defer func() {
		if cause := recover(); cause != "boom" {
			t.Errorf("recovered %v", cause)
		}
		mustKeepHits(t, "a panic", hits)
	}()
	must(t, lanesort.SortWith(t.Context(), s, hits, panicking))
}

func testCancelledCalls(t *testing.T, s lanesort.Sorter, large int) {
	hits, top := drivertest.Hits(large), make([]uint32, 5)
	cols := []lanesort.Column{
		lanesort.Col(sorttest.Keys[int32](sorttest.Few.With(2), large, 1)), lanesort.Col(sorttest.Keys[int32](sorttest.Uniform, large, 1)),
	}
	for name, call := range map[string]func(context.Context) error{
		"SortWith": func(ctx context.Context) error {
			copy(hits, drivertest.Hits(large))
			return lanesort.SortWith(ctx, s, hits, drivertest.ByMaterial)
		},
		"TopKBy": func(ctx context.Context) error { return lanesort.TopKBy(ctx, s, cols, len(top), top) },
	} {
		whole := sorttest.Countdown(t.Context(), math.MaxInt)
		must(t, call(whole))
		// Waiting for a device consults the Context too, so the first run may have counted more.
		for asks := int(whole.Asked.Load()) * 2 / 3; ; asks /= 2 {
			err := call(sorttest.Countdown(t.Context(), asks))
			if mustKeepHits(t, name, hits); errors.Is(err, context.Canceled) {
				break
			}
			if err != nil || asks == 0 {
				t.Fatalf("%s, cancelled at look %d: %v", name, asks, err)
			}
		}
	}
}
