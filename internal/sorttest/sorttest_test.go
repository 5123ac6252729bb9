package sorttest

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const n = 100_000

func distinct[K Number](keys []K) int { return len(slices.Compact(slices.Sorted(slices.Values(keys)))) }

func shareOf[K Number](keys []K, has func(K) bool) float64 {
	return 1 - float64(len(slices.DeleteFunc(slices.Clone(keys), has)))/float64(len(keys))
}

func near(t *testing.T, what string, got, want, slack float64) {
	t.Helper()
	if math.Abs(got-want) > slack {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestEveryKindFitsEveryFormat(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	formats := []Format{FormatOf[uint8](), FormatOf[int16](), FormatOf[uint32](), FormatOf[float32](), FormatOf[int64](), FormatOf[float64]()}
	for _, kind := range All {
		for _, format := range formats {
			for _, n := range []int{1, 2, 300} {
				d := kind.Vary(r, n)
				source, again := d.Source(format, n, 7), d.Source(format, n, 7)
				for i := range uint64(n) {
					if key := source(i); bits.Len64(key) > format.Width || key != again(i) {
						t.Fatalf("%s as %+v: key %d is %#x, and then %#x", d, format, i, key, again(i))
					}
				}
			}
		}
	}
}

func TestSeedsAndGoroutines(t *testing.T) {
	for _, d := range slices.Concat(Real, Synthetic) {
		if slices.Equal(Keys[uint64](d, 1000, 1), Keys[uint64](d, 1000, 2)) {
			t.Errorf("%s ignores its seed", d)
		}
	}
	source := Splats.Source(FormatOf[uint64](), 3*n, 1)
	for i, key := range Keys[uint64](Splats, 3*n, 1) {
		if key != source(uint64(i)) {
			t.Fatalf("key %d is not its source's", i)
		}
	}
}

func TestBadParameters(t *testing.T) {
	for d, want := range map[Distribution]string{
		"nothing": "no distribution", "few=0": "VALUES must be a whole", "few=1.5": "VALUES", "few=": "VALUES",
		"gaps=2": "from 0 to 1", "gaps=NaN": "SHARE", "unit=1": "too many", "kmers=1/2/3": "kmers=COVERAGE/K",
	} {
		if err := d.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", d, err, want)
		}
	}
}

func TestFloatsHaveTheirMoments(t *testing.T) {
	for d, want := range map[Distribution][2]float64{Unit: {0.5, 1.0 / 3}, Normal: {0, 1}} {
		var mean, square float64
		for _, k := range Keys[float32](d, n, 0) {
			mean += float64(k) / n
			square += float64(k*k) / n
		}
		near(t, "the mean of "+string(d), mean, want[0], 0.02)
		near(t, "the mean square of "+string(d), square, want[1], 0.02)
	}
}

func TestZipfWeighsRankKByOneOverK(t *testing.T) {
	counts := map[uint32]float64{}
	for _, rank := range Keys[uint32](ZipfRanks, 5*n, 0) {
		counts[rank]++
	}
	for _, rank := range []uint32{2, 3, 7, 15} {
		near(t, "a rank's weight times the rank", counts[rank]*float64(rank)/counts[1], 1, 0.1)
	}
}

func TestDistinctValues(t *testing.T) {
	for d, want := range map[Distribution]int{
		Few: 16, Few.With(2): 2, Constant: 1, Repeats: n/500 + 1, KMers: n/30 + 1, ForeignKeys: n/100 + 1,
		Clusters.With(100, 0): n/100 + 1, Narrow: 512, Sorted.With(4): n / 4, Swapped.With(50): n, Nested.With(1): 1,
	} {
		if got := distinct(Keys[uint64](d, n, 3)); got != want {
			t.Errorf("%s has %d values, want %d", d, got, want)
		}
	}
}

func TestRealKindsAreAsDescribed(t *testing.T) {
	near(t, "the share of NaNs", shareOf(Keys[float64](Gaps, n, 0), math.IsNaN), 0.01, 0.002)
	near(t, "the share of sky", shareOf(Keys[float64](Depths, n, 0), func(k float64) bool { return math.IsInf(k, 1) }), 0.2, 0.01)
	near(t, "the share of odd keys", shareOf(Keys[uint32](LowEntropy, n, 0), func(k uint32) bool { return k&1 == 1 }), 0.125, 0.01)
	prices := Keys[float64](Prices, n, 0)
	near(t, "the share of cheap prices", shareOf(prices, func(k float64) bool { return k < 30 }), 0.5, 0.01)
	near(t, "the share of whole cents", shareOf(prices, func(k float64) bool { return math.Round(100*k)/100 == k }), 1, 0)
	near(t, "the bits of a Morton code", float64(bits.Len32(slices.Max(Keys[uint32](Morton, n, 0)))), 30, 0)
	near(t, "the Morton codes of 50 points", float64(distinct(Keys[uint32](Morton.With(50, 0), n, 0))), 50, 0)
	near(t, "the bits of a k-mer", float64(bits.Len64(slices.Max(Keys[uint64](KMers, n, 0)))), 62, 0)
	near(t, "the last tile", float64(slices.Max(Keys[uint64](Splats, n, 0))>>32), 8160, 200)

	minutes := Keys[uint64](Events.With(100), n, 0)
	for i := range minutes {
		minutes[i] /= 60e9
	}
	near(t, "the minutes that 100 bursts touch", float64(distinct(minutes)), 200, 10)
	near(t, "the days of a month", float64(slices.Max(minutes)-slices.Min(minutes))/1440, 30, 2)
}

func TestEveryThirdBit(t *testing.T) {
	for b := range 21 {
		if got := everyThirdBit(1 << b); got != 1<<(3*b) {
			t.Errorf("bit %d went to %#x", b, got)
		}
	}
}

func checkOrder[K Number](t *testing.T) {
	reversed := Keys[K](Reversed.With(3), n, 0)
	slices.Reverse(reversed)
	if !slices.IsSorted(Keys[K](Sorted, n, 0)) || !slices.IsSorted(reversed) || reversed[0] == reversed[n-1] {
		t.Errorf("%T: sorted or reversed is not", K(0))
	}
	for _, d := range []Distribution{NearlySorted, Swapped, Appended, Late, Sawtooth, PipeOrgan} {
		if slices.IsSorted(Keys[K](d, n, 0)) {
			t.Errorf("%T: %s is sorted", K(0), d)
		}
	}
}

func TestPatterns(t *testing.T) {
	checkOrder[int16](t)
	checkOrder[int32](t)
	checkOrder[uint64](t)
	checkOrder[float32](t)
}

func BenchmarkFill(b *testing.B) {
	keys := make([]uint64, 1<<20)
	for _, d := range All {
		b.Run(string(d), func(b *testing.B) {
			for b.Loop() {
				Fill(keys, d, 0)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(keys)), "ns/key")
		})
	}
}
