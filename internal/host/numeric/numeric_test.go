package numeric

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/job"
)

func onEveryPath(t *testing.T, test func(t *testing.T)) {
	defer simd.Use(simd.Active())
	for _, path := range simd.Available() {
		simd.Use(path)
		t.Run(path.String(), test)
	}
}

// draw returns n keys of any kind, in any format of their width. Some have a few of another kind mixed in.
func draw[W keybits.Word](r *rand.Rand, n int) (string, []W) {
	source := func() (sorttest.Distribution, sorttest.Source) {
		d, width := sorttest.Random(r, n), keybits.Width[W]()
		float := width >= 32 && r.IntN(2) == 0
		return d, d.Source(sorttest.Format{Width: width, Float: float, Signed: !float && r.IntN(2) == 0}, n, r.Uint64())
	}
	d, next := source()
	name, keys, sign := string(d), make([]W, n), signBit[W]()*W(r.IntN(2))
	for i := range keys {
		keys[i] = W(next(uint64(i))) ^ sign
	}
	if r.IntN(3) == 0 {
		d, next = source()
		name += " with some " + string(d)
		for range n >> r.IntN(10) {
			i := r.IntN(n)
			keys[i] = W(next(uint64(i)))
		}
	}
	return name, keys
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
	case kind > 2 && width == 16:
		o.Kind, o.NaNLast = job.Float16+job.KeyKind(r.IntN(2)), r.IntN(2) == 0
	}
	o.NaNFirst = o.Kind.IsFloat() && !o.NaNLast && r.IntN(2) == 0
	return o
}

func comparison[W keybits.Word](o keybits.Order) func(a, b W) int {
	return func(a, b W) int { return cmp.Compare(keybits.OrderedBits(o, a), keybits.OrderedBits(o, b)) }
}

// arrange leaves keys random, or puts them nearly or exactly in order or in reverse.
func arrange[W keybits.Word](r *rand.Rand, keys []W, o keybits.Order) string {
	if len(keys) == 0 || r.IntN(3) > 0 {
		return "shuffled"
	}
	slices.SortFunc(keys, comparison[W](o))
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

// check sorts input with and without values, and compares the results with a comparison sort.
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
	keys, values := slices.Clone(input), positions
	if Keys(keys, o, s); !slices.Equal(keys, want) {
		t.Fatalf("Keys of %d %T (%s) under %+v is wrong", n, W(0), name, o)
	}
	copy(keys, input)
	if Pairs(keys, values, o, s); !slices.Equal(keys, want) || !slices.Equal(values, wantValues) {
		t.Fatalf("Pairs of %d %T (%s) under %+v is wrong; keys right: %t", n, W(0), name, o, slices.Equal(keys, want))
	}
}

func checkRandom[W keybits.Word, V Value](t *testing.T, r *rand.Rand, n int, s *Scratch) {
	t.Helper()
	name, keys := draw[W](r, n)
	o := randomOrder[W](r)
	check[W, V](t, name+", "+arrange(r, keys, o), keys, o, s)
}

var depth = flag.Int("depth", 1, "multiplies the number of random inputs")

func TestAgainstComparisonSort(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, uint64(*depth)))
		var s Scratch
		for _, size := range []struct{ limit, inputs int }{{20, 100}, {600, 200}, {5000, 50}, {40_000, 12}, {200_000, 2}} {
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

// Random bits nearly always hold NaNs and both zeros, which take halves off their quickest path.
func TestOrdinaryHalves(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, uint64(*depth)))
		var s Scratch
		for _, n := range []int{9, 16, 200, 300, 3000, 9000, 140_000} {
			for extra := range 4 {
				keys, least := make([]uint16, n), r.IntN(0x7C00)
				for i := range keys {
					keys[i] = uint16(1+least+r.IntN(0x7C00-least)) | uint16(r.IntN(2))<<15
				}
				keys[r.IntN(n)] = []uint16{1, 0, 0x8000, 0xFFFF}[extra]
				o := keybits.Order{Kind: job.Float16 + job.KeyKind(r.IntN(2)), Descending: r.IntN(2) == 0}
				check[uint16, uint32](t, "ordinary halves", keys, o, &s)
			}
		}
	})
}
