package numeric

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/job"
)

// Each kind takes another method, and each method is stopped at one poll after another.
func TestStoppedSortKeepsItsRows(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, d := range []sorttest.Distribution{
			sorttest.Uniform, sorttest.ForeignKeys, sorttest.Few.With(200), sorttest.Appended, sorttest.NearlySorted, sorttest.Reversed.With(2),
		} {
			checkStops(t, d, sorttest.Format{Width: 64})
		}
		checkStops(t, sorttest.Extremes, sorttest.Format{Width: 64, Float: true})
		checkStops(t, sorttest.Normal, sorttest.Format{Width: 64, Float: true})
	})
}

func checkStops(t *testing.T, d sorttest.Distribution, format sorttest.Format) {
	const n = 2*chunk + 5000
	input, o, scratch := make([]uint64, n), keybits.Order{}, new(Scratch)
	if sorttest.FillBits(input, d.Source(format, n, 1)); format.Float {
		o.Kind = job.Float
	}
	fingerprint := func(keys []uint64, values []uint32) (sum uint64) {
		for i, key := range keys {
			if len(values) > 0 {
				key ^= sorttest.Mix(uint64(values[i]))
			}
			sum += sorttest.Mix(key)
		}
		return sum
	}
	for _, positions := range [][]uint32{nil, counting[uint32](n)} {
		want := fingerprint(input, positions)
		for asks := 0; ; asks += 1 + asks/8 {
			keys, values := slices.Clone(input), slices.Clone(positions)
			err := Sort(sorttest.Countdown(t.Context(), asks), simd.RowsOf(keys, values), o, scratch)
			if fingerprint(keys, values) != want {
				t.Fatalf("%s with %d values lost rows when stopped after %d polls", d, len(values), asks)
			}
			if errors.Is(err, context.Canceled) {
				continue
			}
			if err != nil || asks < n/chunk || !slices.IsSortedFunc(keys, comparison[uint64](o)) {
				t.Fatalf("%s with %d values is not sorted after %d polls, or polled too seldom (error %v)", d, len(values), asks, err)
			}
			break
		}
	}
}
