package numeric

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/sorttest"
)

func TestSortedBucketsAreTheStableOrder(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, uint64(*depth)))
		for range 60 * *depth {
			checkDistribute[uint8, uint32](t, r)
			checkDistribute[uint16, uint64](t, r)
			checkDistribute[uint32, uint32](t, r)
			checkDistribute[uint64, uint64](t, r)
		}
	})
}

func checkDistribute[W keybits.Word, V Value](t *testing.T, r *rand.Rand) {
	name, keys := draw[W](r, 1+r.IntN(6000)>>r.IntN(6))
	o, values := randomOrder[W](r), counting[V](len(keys)*r.IntN(2))
	wantKeys, wantValues := slices.Clone(keys), slices.Clone(values)
	Pairs(wantKeys, wantValues, o, new(Scratch))

	var s Splitters[W]
	s.Fit(keys, o, 1+r.IntN(MaxBuckets)>>r.IntN(6), r.IntN)
	ends := make([]uint32, s.Buckets())
	input, inputValues := keys, values
	if r.IntN(3) > 0 {
		input = slices.Clone(keys)
		clear(keys)
	}
	if r.IntN(2) == 0 {
		inputValues = slices.Clone(values)
		clear(values)
	}
	s.Distribute(simd.RowsOf(keys, values), simd.RowsOf(input, inputValues), ends, new(Scratch))
	start := 0
	for b, end := range ends {
		if bucket := simd.RowsOf(keys, values).Slice(start, int(end)-start); !s.Tied(b) {
			Pairs(bucket.Keys(), simd.Values[V](bucket), o, new(Scratch))
		}
		start = int(end)
	}
	if !slices.Equal(keys, wantKeys) || !slices.Equal(values, wantValues) {
		t.Fatalf("%d %T (%s) with %d values in %d buckets under %+v are wrong", len(keys), W(0), name, len(values), len(ends), o)
	}
}

func TestBucketsAreEvenOrTied(t *testing.T) {
	const n, buckets = simd.ChunkLimit, 64
	r := rand.New(rand.NewPCG(3, 4))
	for _, d := range sorttest.All {
		keys := sorttest.Keys[uint64](d, n, 1)
		var s Splitters[uint64]
		s.Fit(keys, keybits.Order{}, buckets, r.IntN)
		ends := make([]uint32, 1+s.Buckets())
		s.Distribute(simd.KeysOnly(make([]uint64, n)), simd.KeysOnly(keys), ends[1:], new(Scratch))
		for b := range s.Buckets() {
			if size := ends[b+1] - ends[b]; size > 4*n/buckets && !s.Tied(b) {
				t.Errorf("%s: bucket %d has %d of %d keys", d, b, size, n)
			}
		}
	}
}
