package numeric

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

func newSorter(keys []uint64, values []uint32) (*sorter[uint64], *part[uint64]) {
	return &sorter[uint64]{
		home: simd.RowsOf(keys, values), spare: simd.RowsOf(slices.Clone(keys), slices.Clone(values)),
		view: simd.View[uint64]{Mask: math.MaxUint64}, tuning: tuningFor[uint64](len(values) > 0),
		proxies: make([]uint32, simd.MaxNetwork),
	}, &part[uint64]{n: len(keys), src: atHome, hi: math.MaxUint64}
}

func counting[W keybits.Word](n int) []W {
	x := make([]W, n)
	for i := range x {
		x[i] = W(i)
	}
	return x
}

// The adversary, after McIlroy's, lowers whichever keys are about to be sampled,
// so that every pivot taken from a sample sets only a few keys apart.
func TestAdversaryReachesTheFallback(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		const n = 20_000
		r, input := rand.New(rand.NewPCG(3, 4)), make([]uint64, n)
		for i := range input {
			input[i] = r.Uint64() | 1<<63
		}
		s, p := newSorter(slices.Clone(input), counting[uint32](n))
		s.measure(p)
		p.lo = 0
		rounds := 0
		for ; p.n > n/2; rounds++ {
			rows := s.rows(p)
			for i := range largeSample {
				at := samplePosition(i, p.n/largeSample)
				rows.Keys()[at] = p.lo + uint64(i)
				input[simd.Values[uint32](rows)[at]] = rows.Keys()[at]
			}
			how, pivot := s.choose(p)
			if how != byPivot {
				t.Fatalf("round %d: no partition was chosen", rounds)
			}
			var right part[uint64]
			s.partition(p, &right, s.view, pivot)
			*p = right
		}
		if rounds <= maxLopsided || rounds > maxLopsided+3 {
			t.Errorf("halving the keys took %d partitions, want just over %d", rounds, maxLopsided)
		}
		check[uint64, uint32](t, "adversary", input, keybits.Order{}, new(Scratch))
	})
}

func TestFallbackAloneSorts(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(5, 6))
		for range 30 {
			name, next := distribution[uint64](r)
			keys := make([]uint64, 3000)
			for i := range keys {
				keys[i] = next()
			}
			want := slices.Sorted(slices.Values(keys))
			s, p := newSorter(keys, nil)
			s.radix, p.lopsided = math.MaxInt, maxLopsided
			if s.sort(p); !slices.Equal(keys, want) {
				t.Fatalf("%s: not sorted", name)
			}
		}
	})
}

func TestSampleChoosesTheSplit(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for name, c := range map[string]struct {
		next func() uint64
		want split
	}{
		"uniform":      {r.Uint64, byDigit},
		"narrow":       {func() uint64 { return 1<<50 + r.Uint64N(1<<30) }, byDigit},
		"dense":        {func() uint64 { return r.Uint64N(3) }, byDigit},
		"every scale":  {func() uint64 { return r.Uint64() >> r.IntN(64) }, byPivot},
		"three values": {func() uint64 { return r.Uint64N(3) * golden }, byPivot},
		"constant":     {func() uint64 { return 5 }, notAtAll},
	} {
		keys := make([]uint64, 20_000)
		for i := range keys {
			keys[i] = c.next()
		}
		s, p := newSorter(keys, nil)
		if got, _ := s.choose(p); got != c.want {
			t.Errorf("%s: chose split %d, want %d", name, got, c.want)
		}
	}
}

// A nil Scratch would panic if the sort went on to need one.
func TestMonotoneInputNeedsNoScratch(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, kind := range []job.KeyKind{job.Unsigned, job.Signed, job.Float} {
			for variant := range 4 {
				o, keys := keybits.Order{Kind: kind, Descending: variant&1 != 0}, make([]uint64, 1000)
				for i := range keys {
					keys[i] = math.Float64bits(float64(i/3) - 100.5)
				}
				slices.SortFunc(keys, func(a, b uint64) int { return cmp.Compare(keybits.OrderedBits(o, a), keybits.OrderedBits(o, b)) })
				if variant&2 != 0 {
					slices.Reverse(keys)
				}
				check[uint64, uint32](t, "monotone", keys, o, nil)
			}
		}
	})
}

func TestOnlyFewOutliersAreMerged(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for swaps, want := range map[int]bool{0: true, 1: true, 40: true, 1000: false} {
		keys := counting[uint64](5000)
		for range swaps {
			i, j := r.IntN(len(keys)), r.IntN(len(keys))
			keys[i], keys[j] = keys[j], keys[i]
		}
		s, p := newSorter(keys, nil)
		merged := s.sortPresorted(p, &keybits.Order{})
		if !merged {
			slices.Sort(keys)
		}
		if merged != want || !slices.Equal(keys, counting[uint64](len(keys))) {
			t.Errorf("%d swaps: merged = %t, want %t; sorted: %t", swaps, merged, want, slices.IsSorted(keys))
		}
	}
}

func TestCounting(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		r, o := rand.New(rand.NewPCG(11, 12)), keybits.Order{Kind: job.Float}
		many := make([]float64, maxDistinct)
		for i := range many {
			many[i] = r.Float64()
		}
		for name, c := range map[string]struct {
			rare []float64
			want bool
		}{
			"16 values":   {nil, true},
			"rare values": {[]float64{0, math.Inf(-1), math.NaN(), 1e-300}, true},
			"both zeros":  {[]float64{0, math.Copysign(0, -1)}, false},
			"two NaNs":    {[]float64{-math.NaN(), math.NaN()}, false},
			"too many":    {many, false},
		} {
			keys := make([]uint64, minCounted)
			for i := range keys {
				keys[i] = math.Float64bits(float64(r.IntN(16)) - 7.5)
			}
			for i, f := range c.rare {
				keys[len(keys)-1-3*i] = math.Float64bits(f)
			}
			if got := fewValues(keys) && sortByCounting(make([]uint64, len(keys)), keys, &o); got != c.want {
				t.Errorf("%s: counted = %t, want %t", name, got, c.want)
			}
			check[uint64, uint32](t, name, keys, o, new(Scratch))
		}
	})
}

func TestShortAndSmall(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		checkShort[uint8, int8](t, job.Signed)
		checkShort[uint16, uint16](t, job.Unsigned)
		checkShort[uint32, int32](t, job.Signed)
		checkShort[uint32, float32](t, job.Float)
		checkShort[uint64, uint64](t, job.Unsigned)
		checkShort[uint64, float64](t, job.Float)
	})
}

func checkShort[W keybits.Word, E cmp.Ordered](t *testing.T, kind job.KeyKind) {
	r, o, taken := rand.New(rand.NewPCG(13, 14)), keybits.Order{Kind: kind}, 0
	for range 1000 * *depth {
		name, next := distribution[W](r)
		keys := make([]W, 13+r.IntN(SmallLimit-12)>>r.IntN(4))
		for i := range keys {
			keys[i] = next()
		}
		name += ", " + arrange(r, keys, o)
		want := slices.Clone(keys)
		slices.SortStableFunc(want, func(a, b W) int { return cmp.Compare(keybits.OrderedBits(o, a), keybits.OrderedBits(o, b)) })
		if SortShort(unsafe.Slice((*E)(unsafe.Pointer(&keys[0])), len(keys)), kind == job.Float) {
			taken++
		} else {
			Keys(keys, o, nil)
		}
		if !slices.Equal(keys, want) {
			t.Fatalf("%d keys of %T (%s): got %x, want %x", len(keys), *new(E), name, keys, want)
		}
	}
	if taken < 100 {
		t.Errorf("%T: only %d inputs were short and nearly in order", *new(E), taken)
	}
}

func TestMemory(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(15, 16))
		for _, n := range []int{20, 100, SmallLimit, 20_000} {
			var s Scratch
			keys, values, o := make([]uint64, n), make([]uint32, n), keybits.Order{Kind: job.Float}
			for range 10 {
				name, next := distribution[uint64](r)
				refill := func() []uint64 {
					for i := range keys {
						keys[i] = next()
					}
					return keys
				}
				if allocations := testing.AllocsPerRun(1, func() {
					Pairs(refill(), values, o, &s)
					Keys(refill(), o, &s)
				}); allocations > 0 {
					t.Errorf("%d keys (%s): %v allocations once warm", n, name, allocations)
				}
			}
			if limit := 12 * n * simd.Bit(n > SmallLimit); s.Bytes() > limit {
				t.Errorf("%d pairs took %d bytes of scratch, want at most %d", n, s.Bytes(), limit)
			}
		}
	})
}
