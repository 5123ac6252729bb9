package engine

import (
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// counted is a method that counts the keys that it sorts.
type counted struct {
	numbers[uint64, uint32]
	sorted *atomic.Int64
}

func (m counted) Sort(e executor, keys []uint64, values []uint32) error {
	m.sorted.Add(int64(len(keys)))
	return m.numbers.Sort(e, keys, values)
}

func (m counted) Perm(e executor, keys []uint64, perm []uint32) error {
	m.sorted.Add(int64(len(keys)))
	return m.numbers.Perm(e, keys, perm)
}

func TestTopKSortsLittleMoreThanK(t *testing.T) {
	const n = layout.MinShared
	inputs := map[string][]uint64{"rising with zeros": sorttest.Keys[uint64](sorttest.Sorted, n, 1)}
	for i := 0; i < n; i += 100 {
		inputs["rising with zeros"][i] = 0
	}
	for _, d := range []sorttest.Distribution{sorttest.Sorted, sorttest.Constant, sorttest.Sawtooth, sorttest.Few, sorttest.Uniform} {
		inputs[string(d)] = sorttest.Keys[uint64](d, n, 1)
	}
	for name, keys := range inputs {
		// Read as floats, some of the keys are NaNs.
		for count, order := range map[int]keybits.Order{1: {Descending: true}, 3: {Kind: job.Float}} {
			e, want := executor{t.Context(), workers.NewPool(count)}, make([]uint32, n)
			m := counted{numbers[uint64, uint32]{order}, new(atomic.Int64)}
			if err := m.Perm(e, keys, want); err != nil {
				t.Fatal(err)
			}
			for _, k := range []int{1, 100, n / 100, n / 10} {
				least := int64(math.MaxInt64)
				for range 3 { // one sample in a thousand misleads
					m.sorted.Store(0)
					got := make([]uint32, k)
					top := task[uint64, uint32, counted]{m, &job.Job{Op: job.OpTopK, K: k}, keys, got}
					if err := top.slices(e, 0, 1); err != nil || !slices.Equal(got, want[:k]) {
						t.Fatalf("the top %d of %s are wrong (error %v)", k, name, err)
					}
					least = min(least, m.sorted.Load())
				}
				if most := int64(n/20 + 4*k*min(count, 1+n/(6*k))); least > most {
					t.Errorf("for the top %d of %s, %d workers sorted %d keys, want at most %d", k, name, count, least, most)
				}
			}
		}
	}
}

func TestTopKSurvivesABarThatTooFewPass(t *testing.T) {
	const n, k, room = 1000, 10, 42
	keys := sorttest.Keys[uint64](sorttest.Reversed, n, 1)
	for _, pieces := range []int{1, 3} {
		s := selector[uint64, uint32, numbers[uint64, uint32]]{
			k: k, room: room, pieces: pieces, keys: make([]uint64, pieces*room), positions: make([]uint32, pieces*room),
		}
		err := s.top(executor{t.Context(), workers.NewPool(pieces)}, keys, bar[uint64]{keys[n-k+1], true, true})
		for i, position := range s.positions[:k] {
			if err != nil || int(position) != n-1-i {
				t.Fatalf("in %d pieces: %v (error %v)", pieces, s.positions[:k], err)
			}
		}
	}
}
