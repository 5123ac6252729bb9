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
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/job"
)

func newSorter(keys []uint64, values []uint32) (*sorter[uint64], *part[uint64]) {
	s := &sorter[uint64]{home: simd.RowsOf(keys, values), scratch: new(Scratch)}
	s.use(simd.View[uint64]{Mask: math.MaxUint64}, len(keys))
	return s, &part[uint64]{n: len(keys), src: atHome, hi: math.MaxUint64}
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
		const n, samples = 20_000, 64
		input := sorttest.Keys[uint64](sorttest.Uniform, n, 1)
		for i := range input {
			input[i] |= 1 << 63
		}
		s, p := newSorter(slices.Clone(input), counting[uint32](n))
		p.measured = true
		rounds := 0
		for ; p.n > n/2; rounds++ {
			rows := s.rows(p)
			for i := range samples {
				at := samplePosition(i, p.n/samples)
				rows.Keys()[at] = p.lo + uint64(i)
				input[simd.Values[uint32](rows)[at]] = rows.Keys()[at]
			}
			next := s.choose(p)
			if next.method != byPivot {
				t.Fatalf("round %d: no partition was chosen", rounds)
			}
			var right part[uint64]
			s.partition(p, &right, s.view, next.pivot)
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
			name, keys := draw[uint64](r, 5000)
			want := slices.Sorted(slices.Values(keys))
			s, p := newSorter(keys, nil)
			s.radix, p.lopsided = math.MaxInt, maxLopsided
			if s.sort(p); !slices.Equal(keys, want) {
				t.Fatalf("%s: not sorted", name)
			}
		}
	})
}

func TestSampleChoosesTheMethod(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, c := range []struct {
			keys      sorttest.Distribution
			hasValues bool
			want      [3]method // on each path
		}{
			{sorttest.Uniform, false, [...]method{byDigit, byDigit, byPivot}},
			{sorttest.Magnitudes, false, [...]method{byPivot, byPivot, byPivot}},
			{sorttest.Constant, false, [...]method{notAtAll, notAtAll, notAtAll}},
			{sorttest.Few.With(2), false, [...]method{byPivot, byPivot, byPivot}},
			{sorttest.Few.With(100), false, [...]method{byHashing, byHashing, byHashing}},
			{sorttest.ForeignKeys, false, [...]method{byCounting, byCounting, byCounting}},
			{sorttest.ForeignKeys.With(1), true, [...]method{byDigit, byProxy, byProxy}},
			{sorttest.ForeignKeys.With(30), true, [...]method{byDigit, byPlacing, byPlacing}},
			{sorttest.ZipfRanks, false, [...]method{byDigit, byNarrowing, byNarrowing}},
		} {
			n := 16_000 + 54_000*simd.Bit(c.want[0] == byHashing)
			s, p := newSorter(sorttest.Keys[uint64](c.keys, n, 1), counting[uint32](n*simd.Bit(c.hasValues)))
			if got, want := s.choose(p).method, c.want[simd.Active()]; got != want {
				t.Errorf("%s, with values: %t: chose method %d, want %d", c.keys, c.hasValues, got, want)
			}
		}
	})
}

func TestOneCommonValueIsNotCounted(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		keys := sorttest.Keys[uint64](sorttest.ForeignKeys, 100_000, 1)
		for i := range keys {
			if i%10 > 0 {
				keys[i] = keys[0]
			}
		}
		s, p := newSorter(keys, nil)
		if s.measure(p); s.byBounds(p) != byCounting || s.choose(p).method == byCounting {
			t.Error("the keys should be counted by their bounds, and not by their sample")
		}
	})
}

func TestShortPartsInheritWhatASampleSaw(t *testing.T) {
	if !simd.Vectorized[uint64]() {
		t.Skip("plain Go samples short parts too")
	}
	keys := sorttest.Keys[uint64](sorttest.Few.With(4), 6000, 1)
	for i := range keys {
		keys[i] %= 1 << 30
	}
	s, p := newSorter(keys, nil)
	var right part[uint64]
	s.measure(p)
	s.partition(p, &right, s.view, s.choose(p).pivot)
	for _, side := range []*part[uint64]{p, &right} {
		forgetful := *side
		forgetful.repeats = 0
		if side.n < s.sampled && (s.byBounds(side) != byPivot || s.byBounds(&forgetful) != byNarrowing) {
			t.Errorf("%d keys take method %d, and %d without the sample", side.n, s.byBounds(side), s.byBounds(&forgetful))
		}
	}
}

func TestClustersTakeWideProxies(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		const n = 2000
		for d, clustered := range map[sorttest.Distribution]bool{sorttest.Uniform: false, sorttest.Few.With(500): false, "clusters=8/0.25": true, "clusters=8/0.05": true} {
			input := sorttest.Keys[uint64](d, n, 1)
			s, p := newSorter(slices.Clone(input), counting[uint32](n))
			if s.sort(p); s.wideLeaves > 0 != (clustered && simd.Active() == simd.AVX512) {
				t.Errorf("%s left %d leaves to take wide proxies", d, s.wideLeaves)
			}
			check[uint64, uint32](t, string(d), input, keybits.Order{}, new(Scratch))
			check[uint32, uint64](t, string(d), sorttest.Keys[uint32](d, 5*n, 1), keybits.Order{Kind: job.Signed, Descending: true}, new(Scratch))
		}
	})
}

func TestOnlyWholeKeysArePlaced(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		const n = 16_000
		s, p := newSorter(sorttest.Keys[uint64](sorttest.ForeignKeys.With(30), n, 1), counting[uint32](n))
		s.use(simd.View[uint64]{Mask: math.MaxUint64 >> 1}, n)
		if got := s.choose(p).method; got != byDigit {
			t.Errorf("chose method %d, though the keys' top bits could not be written out again", got)
		}
	})
}

func TestHashingGivesUpWithTheKeysUntouched(t *testing.T) { onEveryPath(t, checkHashing) }

func checkHashing(t *testing.T) {
	const n, slots = 20_000, 1024
	var colliding []uint64
	for key := uint64(1); len(colliding) < 100; key++ {
		if key*simd.Golden>>54 == slots-2 {
			colliding = append(colliding, key)
		}
	}
	for name, c := range map[string]struct {
		rare []uint64
		want bool
	}{
		"rare values":     {[]uint64{0, 1, math.MaxUint64}, true},
		"some collisions": {colliding[:10], true},
		"many collisions": {colliding, false},
		"too many values": {sorttest.Keys[uint64](sorttest.Uniform, slots/2, 2), false},
	} {
		input := append(sorttest.Keys[uint64](sorttest.Few, n, 1), c.rare...)
		keys := slices.Clone(input)
		s, p := newSorter(keys, nil)
		sorted := s.sortByHashing(p, slots, slots/4)
		if sorted {
			slices.Sort(input)
		}
		if sorted != c.want || !slices.Equal(keys, input) {
			t.Errorf("%s: sorted = %t, want %t; keys right: %t", name, sorted, c.want, slices.Equal(keys, input))
		}
	}
}

func TestHashingTakesNewValuesOnlyIfTheyAreRare(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for spacing, want := range map[int]bool{100: true, 10: false} {
			keys := sorttest.Keys[uint64](sorttest.Few, 100_000, 1)
			for i := range 1000 {
				keys[i*spacing] = sorttest.Mix(uint64(i))
			}
			s, p := newSorter(keys, nil)
			if got := s.sortByHashing(p, 8192, 256); got != want || got != slices.IsSorted(keys) {
				t.Errorf("with a new value in every %d keys, sorted = %t", spacing, got)
			}
		}
	})
}

func TestMonotoneInputNeedsNoScratch(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, kind := range []job.KeyKind{job.Unsigned, job.Signed, job.Float} {
			for variant := range 4 {
				o, keys := keybits.Order{Kind: kind, Descending: variant&1 != 0}, make([]uint64, 1000)
				for i := range keys {
					keys[i] = math.Float64bits(float64(i/3) - 100)
				}
				copy(keys, sorttest.Format{Width: 64, Float: true}.Extremes())
				slices.SortFunc(keys, comparison[uint64](o))
				if variant&2 != 0 {
					slices.Reverse(keys)
				}
				var s Scratch
				if check[uint64, uint32](t, "monotone", keys, o, &s); s.Bytes() > 0 {
					t.Errorf("%+v, variant %d: took scratch", o, variant)
				}
			}
		}
	})
}

func TestOnlyFewOutliersAreMerged(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for d, want := range map[sorttest.Distribution]bool{
			sorttest.Sorted: true, sorttest.Reversed.With(3): true, sorttest.Swapped: true, sorttest.Appended.With(500): true,
			sorttest.NearlySorted: true, sorttest.NearlySorted.With(0.1): false, sorttest.Swapped.With(10_000): false, sorttest.Late: false,
			sorttest.Outliers.With(0.0001): true, sorttest.Outliers: !simd.Vectorized[uint64](), sorttest.Appended.With(20_000): false,
		} {
			const n = 100_000
			input := sorttest.Keys[uint64](d, n, 1)
			keys, values := slices.Clone(input), counting[uint32](n)
			s, _ := newSorter(keys, values)
			if got := s.sortPresorted(&keybits.Order{}); got != want || got != slices.IsSorted(keys) {
				t.Errorf("%s: sorted = %t, want %t", d, got, want)
			}
			check[uint64, uint32](t, string(d), input, keybits.Order{}, new(Scratch))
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
	for range 400 * *depth {
		name, keys := draw[W](r, 13+r.IntN(SmallLimit-12)>>r.IntN(4))
		name += ", " + arrange(r, keys, o)
		want := slices.SortedStableFunc(slices.Values(keys), comparison[W](o))
		if SortShort(unsafe.Slice((*E)(unsafe.Pointer(&keys[0])), len(keys)), kind == job.Float) {
			taken++
		} else {
			Keys(keys, o, nil)
		}
		if !slices.Equal(keys, want) {
			t.Fatalf("%d keys of %T (%s): got %x, want %x", len(keys), *new(E), name, keys, want)
		}
	}
	if taken < 40 {
		t.Errorf("%T: SortShort took only %d inputs", *new(E), taken)
	}
}

func TestMemory(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(15, 16))
		for _, n := range []int{20, 100, SmallLimit, 50_000} {
			var s Scratch
			keys, values, o := make([]uint64, n), make([]uint32, n), keybits.Order{Kind: job.Float}
			for range 10 {
				name, input := draw[uint64](r, n)
				sort := func() {
					Pairs(keys[:copy(keys, input)], values, o, &s)
					Keys(keys[:copy(keys, input)], o, &s)
				}
				// The count includes the runtime's own allocations, which do not recur.
				if testing.AllocsPerRun(1, sort) > 0 && testing.AllocsPerRun(20, sort) > 0 {
					t.Errorf("%d keys (%s) allocate once warm", n, name)
				}
			}
			if limit := (12*n + 128<<10) * simd.Bit(n > SmallLimit); s.Bytes() > limit {
				t.Errorf("%d pairs took %d bytes of scratch, want at most %d", n, s.Bytes(), limit)
			}
		}
	})
}

func TestVectorsSortKeysInPlace(t *testing.T) {
	if !simd.Vectorized[uint64]() {
		t.Skip("plain Go sorts by radix passes")
	}
	var s Scratch
	keys := sorttest.Keys[uint64](sorttest.Events, 500_000, 1)
	if Keys(keys, keybits.Order{}, &s); !slices.IsSorted(keys) || s.Bytes() > cacheBytes+8<<10 {
		t.Errorf("sorted: %t, with %d bytes of scratch", slices.IsSorted(keys), s.Bytes())
	}
}
