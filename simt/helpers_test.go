package simt_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/proptest"
	"github.com/lanesort/lanesort/simt"
)

var (
	widths    = []int{4, 8, 16, 32, 64, 128}
	schedules = []simt.Schedule{simt.InOrder, simt.Reversed, simt.Random, simt.Starving}
)

func open(tb testing.TB, config simt.Config) *simt.Sorter {
	tb.Helper()
	s, err := simt.New(config)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := s.Close(); err != nil {
			tb.Error(err)
		}
	})
	return s
}

func oneSweep(ranking lanesort.Ranking, threads, keys int) lanesort.Tuning {
	return lanesort.Tuning{Algorithm: lanesort.OneSweep, Ranking: ranking, WorkgroupSize: threads, KeysPerThread: keys}
}

// A job makes one call, and returns its error or errWrong.
type job func(context.Context, lanesort.Sorter) error

var errWrong = errors.New("the result is wrong")

// mustSort runs jobs on a new Sorter.
func mustSort(t *testing.T, config simt.Config, jobs ...job) simt.Stats {
	t.Helper()
	s := open(t, config)
	for i, job := range jobs {
		if err := job(t.Context(), s); err != nil {
			t.Fatalf("job %d on %+v: %v", i, config, err)
		}
	}
	return s.Stats()
}

// random returns keys of both signs, where they have one, with some ties.
func random[K lanesort.Number](n int) []K {
	source := rand.New(rand.NewPCG(uint64(n), 1))
	keys := make([]K, n)
	for i := range keys {
		keys[i] = K(int64(source.Uint64()))
		if i%8 == 7 {
			keys[i] = keys[source.IntN(i)]
		}
	}
	return keys
}

func falling(n int) []uint32 {
	keys := make([]uint32, n)
	for i := range keys {
		keys[i] = uint32(n - 1 - i)
	}
	return keys
}

func count[I lanesort.Index](n int) []I {
	indices := make([]I, n)
	for i := range indices {
		indices[i] = I(i)
	}
	return indices
}

// verify compares a result with the oracle's. Either slice may be nil.
func verify[K lanesort.Number, I lanesort.Index](err error, input, keys []K, indices []I) error {
	if err != nil {
		return err
	}
	for i, from := range proptest.Oracle(len(input), func(i, j int) int { return cmp.Compare(input[i], input[j]) }) {
		if keys != nil && keys[i] != input[from] || indices != nil && indices[i] != I(from) {
			return fmt.Errorf("%w at %d of %d", errWrong, i, len(input))
		}
	}
	return nil
}

func sortKeys[K lanesort.Number](input []K) job {
	return func(ctx context.Context, s lanesort.Sorter) error {
		keys := slices.Clone(input)
		return verify[K, int](lanesort.Keys(ctx, s, keys), input, keys, nil)
	}
}

func sortPairs[V lanesort.Index, K lanesort.Number](input []K) job {
	return func(ctx context.Context, s lanesort.Sorter) error {
		keys, values := slices.Clone(input), count[V](len(input))
		return verify(lanesort.Pairs(ctx, s, keys, values), input, keys, values)
	}
}

func sortPerm[K lanesort.Number](input []K, opts ...lanesort.Option) job {
	return func(ctx context.Context, s lanesort.Sorter) error {
		perm := make([]int32, len(input))
		return verify(lanesort.Perm(ctx, s, input, perm, opts...), input, nil, perm)
	}
}
