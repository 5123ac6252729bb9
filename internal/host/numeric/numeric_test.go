package numeric

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

func onEveryPath(t *testing.T, test func(t *testing.T)) {
	defer simd.Use(simd.Active())
	for _, path := range simd.Available() {
		simd.Use(path)
		t.Run(path.String(), test)
	}
}

func floatBits[W keybits.Word](f float64) W {
	if keybits.Width[W]() == 32 {
		return W(math.Float32bits(float32(f)))
	}
	return W(math.Float64bits(f))
}

// distribution returns one of several sources of keys.
func distribution[W keybits.Word](r *rand.Rand) (string, func() W) {
	sign, infinity := signBit[W](), keybits.Infinity[W]()
	edges := []W{0, sign, 1, sign + 1, sign - 1, ^W(0), infinity, infinity | sign, infinity + 1, infinity + 1 | sign}
	edges = slices.DeleteFunc(edges, func(W) bool { return r.IntN(2) == 0 })
	edges = append(edges, 0)
	pool := make([]W, 1+r.IntN(1<<r.IntN(9)))
	for i := range pool {
		pool[i] = W(r.Uint64())
	}
	width := keybits.Width[W]()
	base, shift, rare := W(r.Uint64()), r.IntN(width), 1<<r.IntN(10)
	zipf := rand.NewZipf(r, 1.1, 1, 1<<20)
	sources := []struct {
		name string
		next func() W
	}{
		{"uniform", func() W { return W(r.Uint64()) }},
		{"narrow", func() W { return base + W(r.Uint64())>>shift }},
		{"about zero", func() W { return W(r.Uint64())>>shift - ^W(0)>>shift/2 }},
		{"high bits", func() W { return W(r.Uint64()) << shift }},
		{"few", func() W { return pool[r.IntN(len(pool))] }},
		{"clusters", func() W { return pool[r.IntN(len(pool))] + W(r.Uint64())>>shift }},
		{"every scale", func() W { return W(r.Uint64()) >> r.IntN(width) }},
		{"zipf", func() W { return W(zipf.Uint64()) }},
		{"scattered zipf", func() W { return W(zipf.Uint64()) * (base | 1) }},
		{"edges", func() W { return edges[r.IntN(len(edges))] }},
		{"normal floats", func() W { return floatBits[W](r.NormFloat64()) }},
		{"positive floats", func() W { return floatBits[W](r.Float64()) }},
		{"negative floats", func() W { return floatBits[W](-r.Float64()) }},
	}
	a, b := sources[r.IntN(len(sources))], sources[r.IntN(len(sources))]
	if r.IntN(3) > 0 {
		return a.name, a.next
	}
	return a.name + " with some " + b.name, func() W {
		if r.IntN(rare) == 0 {
			return b.next()
		}
		return a.next()
	}
}

func randomOrder[W keybits.Word](r *rand.Rand) keybits.Order {
	o, width := keybits.Order{Descending: r.IntN(2) == 0}, keybits.Width[W]()
	switch kind := r.IntN(5); {
	case kind == 0:
		o.Kind = job.Signed
	case kind == 1:
		o.SkipLow = uint8(r.IntN(width + 1))
		o.SkipHigh = uint8(r.IntN(width - int(o.SkipLow) + 1))
	case kind > 2 && width >= 32:
		o.Kind, o.NaNLast = job.Float, r.IntN(2) == 0
	}
	return o
}

// arrange leaves keys random, or puts them nearly or exactly in order or in reverse.
func arrange[W keybits.Word](r *rand.Rand, keys []W, o keybits.Order) string {
	if len(keys) == 0 || r.IntN(3) > 0 {
		return "shuffled"
	}
	slices.SortFunc(keys, func(a, b W) int { return cmp.Compare(keybits.OrderedBits(o, a), keybits.OrderedBits(o, b)) })
	name := "sorted"
	if r.IntN(2) == 0 {
		slices.Reverse(keys)
		name = "reversed"
	}
	swaps := r.IntN(2) * r.IntN(1+len(keys)>>r.IntN(10))
	for range swaps {
		i, j := r.IntN(len(keys)), r.IntN(len(keys))
		keys[i], keys[j] = keys[j], keys[i]
	}
	return fmt.Sprint(name, " with ", swaps, " swaps")
}

// check runs every entry point on input and compares them with a comparison sort.
func check[W keybits.Word, V Value](t *testing.T, name string, input []W, o keybits.Order, s *Scratch) {
	t.Helper()
	n := len(input)
	positions, ordered := make([]V, n), make([]W, n)
	for i, key := range input {
		positions[i], ordered[i] = V(i), keybits.OrderedBits(o, key)
	}
	wantValues := slices.Clone(positions)
	slices.SortFunc(wantValues, func(a, b V) int { return cmp.Or(cmp.Compare(ordered[a], ordered[b]), cmp.Compare(a, b)) })
	want := make([]W, n)
	for i, position := range wantValues {
		want[i] = input[position]
	}
	if n <= SmallLimit {
		s = nil
	}
	for entry, sort := range map[string]func(keys []W, values []V) ([]W, []V){
		"Keys": func(keys []W, _ []V) ([]W, []V) {
			Keys(keys, o, s)
			return keys, wantValues
		},
		"Pairs": func(keys []W, values []V) ([]W, []V) {
			Pairs(keys, values, o, s)
			return keys, values
		},
		"SortInto without values": func(keys []W, _ []V) ([]W, []V) {
			dst := make([]W, n)
			SortInto(simd.KeysOnly(dst), simd.KeysOnly(keys), o)
			return dst, wantValues
		},
		"SortInto": func(keys []W, values []V) ([]W, []V) {
			dst, dstValues := make([]W, n), make([]V, n)
			SortInto(simd.RowsOf(dst, dstValues), simd.RowsOf(keys, values), o)
			return dst, dstValues
		},
	} {
		keys, values := sort(slices.Clone(input), slices.Clone(positions))
		if !slices.Equal(keys, want) || !slices.Equal(values, wantValues) {
			t.Fatalf("%s of %d %T keys (%s) under %+v: keys right: %t, values right: %t",
				entry, n, W(0), name, o, slices.Equal(keys, want), slices.Equal(values, wantValues))
		}
	}
}

func checkRandom[W keybits.Word, V Value](t *testing.T, r *rand.Rand, n int, s *Scratch) {
	t.Helper()
	name, next := distribution[W](r)
	keys, o := make([]W, n), randomOrder[W](r)
	for i := range keys {
		keys[i] = next()
	}
	check[W, V](t, name+", "+arrange(r, keys, o), keys, o, s)
}

var depth = flag.Int("depth", 1, "multiplies the number of random inputs")

func TestAgainstComparisonSort(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 2))
		var s Scratch
		for _, size := range []struct{ limit, inputs int }{{20, 400}, {300, 400}, {3000, 100}, {30_000, 16}, {200_000, 2}} {
			if testing.Short() {
				size.inputs /= 8
			}
			for range size.inputs * *depth {
				checkRandom[uint8, uint32](t, r, r.IntN(size.limit/2), &s)
				checkRandom[uint16, uint64](t, r, r.IntN(size.limit/2), &s)
				checkRandom[uint32, uint32](t, r, r.IntN(size.limit), &s)
				checkRandom[uint32, uint64](t, r, r.IntN(size.limit), &s)
				checkRandom[uint64, uint32](t, r, r.IntN(size.limit), &s)
				checkRandom[uint64, uint64](t, r, r.IntN(size.limit), &s)
			}
		}
	})
}
