package simd

import (
	"testing"

	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// edgeKeys has each kind of float, in both signs.
func edgeKeys[W keybits.Word]() (keys []W) {
	sign, infinity := ^(^W(0) >> 1), keybits.Infinity[W]()
	for _, magnitude := range []W{0, 1, 77, sign / 3, sign / 2, sign/2 + sign/9, infinity - 1, infinity, infinity + 1, sign - 1} {
		keys = append(keys, magnitude, magnitude|sign)
	}
	return keys
}

func TestOrderedFloatsAndCells(t *testing.T) {
	defer Use(Active())
	for _, path := range Available() {
		Use(path)
		checkOrderedFloats(t, edgeKeys[uint32]())
		checkOrderedFloats(t, edgeKeys[uint64]())
		checkCells(t, edgeKeys[uint16]())
		checkCells(t, edgeKeys[uint32]())
		checkCells(t, edgeKeys[uint64]())
	}
}

func checkOrderedFloats[W keybits.Word](t *testing.T, keys []W) {
	for flags := range 4 {
		o := keybits.Order{Kind: job.Float, Descending: flags&1 != 0, NaNLast: flags&2 != 0}
		ranks := make([]W, len(keys))
		OrderedFloats(ranks, keys, o)
		for i, key := range keys {
			if want := keybits.OrderedBits(o, key); ranks[i] != want {
				t.Errorf("%v, %+v: %#x has rank %#x, want %#x", Active(), o, key, ranks[i], want)
			}
		}
	}
}

func checkCells[W keybits.Word](t *testing.T, keys []W) {
	all, shift := ^W(0), keybits.Width[W]()-12
	lo, hi := all/5, all-all/7
	for _, v := range []View[W]{{all, 0}, {all, ^(all >> 1)}, {all >> 1, all >> 1}} {
		got := make([]uint32, len(keys))
		Cells(got, keys, v, lo, hi, shift)
		for i, key := range keys {
			if want := uint32((min(max(v.OrderedBits(key), lo), hi) - lo) >> shift); got[i] != want {
				t.Errorf("%v, %+v: %#x is in cell %d, want %d", Active(), v, key, got[i], want)
			}
		}
	}
}
