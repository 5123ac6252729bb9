package keybits

import "testing"

func checkRanks[W Word](t *testing.T, kinds ...Kind) {
	sign, infinity := W(1)<<(Width[W]()-1), Infinity[W]()
	var keys []W
	for _, magnitude := range []W{0, 1, 77, infinity - 1, infinity, infinity + 1, sign - 1} {
		keys = append(keys, magnitude, magnitude|sign)
	}
	orders := []Order{{SkipLow: 1, SkipHigh: 2}, {SkipLow: 3, Descending: true}, {SkipLow: uint8(Width[W]())}}
	for _, kind := range kinds {
		for flags := range 4 {
			orders = append(orders, Order{Kind: kind, Descending: flags&1 != 0, NaNLast: flags&2 != 0})
		}
	}
	ranks := make([]W, len(keys))
	for _, o := range orders {
		Ranks(o, ranks, keys)
		for i, key := range keys {
			if want := Rank(o, key); ranks[i] != want {
				t.Errorf("%+v: Ranks gives %#x for %T %#x, want %#x", o, ranks[i], key, key, want)
			}
		}
	}
}

func TestRanksAgreesWithRank(t *testing.T) {
	checkRanks[uint8](t, Unsigned, Signed)
	checkRanks[uint16](t, Unsigned, Signed)
	checkRanks[uint32](t, Unsigned, Signed, Float)
	checkRanks[uint64](t, Unsigned, Signed, Float)
}
