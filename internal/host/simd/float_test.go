package simd

import (
	"cmp"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

func floatKind[W keybits.Word]() job.KeyKind {
	if keybits.Width[W]() == 16 {
		return job.Float16
	}
	return job.Float
}

// edgeKeys has each kind of float, in both signs.
func edgeKeys[W keybits.Word]() (keys []W) {
	sign, infinity := ^(^W(0) >> 1), keybits.InfinityOf[W](floatKind[W]())
	for _, magnitude := range []W{0, 1, 77, sign / 3, sign / 2, sign/2 + sign/9, infinity - 1, infinity, infinity + 1, sign - 1} {
		keys = append(keys, magnitude, magnitude|sign)
	}
	return keys
}

func TestOrderedFloats(t *testing.T) {
	defer Use(Active())
	for _, path := range Available() {
		Use(path)
		checkOrderedFloats(t, edgeKeys[uint16]())
		checkOrderedFloats(t, edgeKeys[uint32]())
		checkOrderedFloats(t, edgeKeys[uint64]())
	}
}

func checkOrderedFloats[W keybits.Word](t *testing.T, keys []W) {
	for flags := range 4 {
		o := keybits.Order{Kind: floatKind[W](), Descending: flags&1 != 0, NaNLast: flags&2 != 0}
		ordered := make([]W, len(keys))
		OrderedFloats(ordered, keys, o)
		for i, key := range keys {
			if want := keybits.OrderedBits(o, key); ordered[i] != want {
				t.Errorf("%v, %+v: %#x has ordered bits %#x, want %#x", Active(), o, key, ordered[i], want)
			}
		}
		for _, v := range []FloatView[W]{FloatViewOf[W](o), FloatViewOf[W](o).Reversed()} {
			checkFloatRun(t, keys, v)
		}
	}
}

// checkFloatRun puts each key at each place among sorted ones.
func checkFloatRun[W keybits.Word](t *testing.T, keys []W, v FloatView[W]) {
	compare := func(a, b W) int { return cmp.Compare(v.OrderedBits(a), v.OrderedBits(b)) }
	sorted := slices.SortedFunc(slices.Values(keys), compare)
	for at := range len(keys) + 1 {
		for _, key := range keys {
			x, want := slices.Insert(slices.Clone(sorted), at, key), 1
			for want < len(x) && compare(x[want-1], x[want]) <= 0 {
				want++
			}
			if got := FloatRun(x, v); got != want {
				t.Fatalf("%v, %x: FloatRun(%x) = %d, want %d", Active(), v, x, got, want)
			}
		}
	}
}
