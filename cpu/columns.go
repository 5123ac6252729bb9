package cpu

import (
	"cmp"
	"sync"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// permIndirect finds the permutations of slices by reading keys through indices.
func (t *task[W, V]) permIndirect(c crew, lo, hi, longest int) error {
	direct := longest // the longest slice that is sorted in one piece
	if t.job.LowMemory {
		direct = min(longest, 2*bucketKeys)
	}
	ranks := workers.Borrow[uint64](c.pool, direct)
	defer ranks.Release()
	var packed workers.Buffer[V]
	if t.layout.Stride > 1 {
		packed = workers.Borrow[V](c.pool, longest)
		defer packed.Release()
	}

	for s := lo; s < hi; s++ {
		slice := t.slice(s)
		first := layout.FirstIndex(t.layout, slice)
		rows := table[V]{t.job.Keys, slice.Start - first, slice.Stride}
		perm := packed.Words
		if slice.Stride == 1 {
			perm = t.values[slice.Start:][:slice.Len]
		}
		var err error
		if slice.Len > direct {
			err = rows.sortInBuckets(c, perm, first)
		} else {
			layout.Iota(perm, first)
			err = rows.sort(c, perm, ranks.Words[:slice.Len])
		}
		if err != nil {
			return err
		}
		if slice.Stride > 1 {
			transpose(c, band{slice, 1}, t.values, perm, store)
		}
	}
	return nil
}

// A table is columns of keys. The row with index i lies at base + i*stride.
type table[V numeric.Value] struct {
	columns      []job.Key
	base, stride int
}

// sort sorts indices by the first column, and then each run of ties by the
// rest, so later columns are read only where they matter. ranks is scratch as
// long as indices.
func (t table[V]) sort(c crew, indices []V, ranks []uint64) error {
	if c.alone() {
		t.sortAlone(c, indices, ranks)
		return nil
	}
	err := c.forRange(len(indices), layout.BatchKeys, func(lo, hi int) { t.rank(ranks[lo:hi], indices[lo:hi]) })
	if err != nil {
		return err
	}
	if err := sortPairs(c, ranks, indices, t.rankOrder()); err != nil || len(t.columns) == 1 {
		return err
	}
	return t.rest().sortTies(c, indices, ranks)
}

func (t table[V]) sortAlone(c crew, indices []V, ranks []uint64) {
	t.rank(ranks, indices)
	_ = sortPairs(c, ranks, indices, t.rankOrder()) // a lone worker does not fail
	if len(t.columns) == 1 {
		return
	}
	for start := 0; start < len(ranks); {
		end := runEnd(ranks, start)
		if end-start > 1 {
			t.rest().sortAlone(c, indices[start:end], ranks[start:end])
		}
		start = end
	}
}

// sortTies sorts each run of indices whose ranks are equal, on the whole pool.
func (t table[V]) sortTies(c crew, indices []V, ranks []uint64) error {
	var (
		mu   sync.Mutex
		long [][2]int
	)
	err := c.forRange(len(ranks), layout.BatchKeys, func(lo, hi int) {
		// Each piece takes the runs that start in it. Its neighbours read ranks
		// too, so it sorts in a buffer of its own.
		start := lo
		if lo > 0 {
			start = runEnd(ranks[:hi], lo-1)
		}
		one := c.one(layout.BatchKeys)
		defer one.dismiss()
		spare := workers.Borrow[uint64](c.pool, layout.BatchKeys)
		defer func() { spare.Release() }()
		for start < hi {
			end := runEnd(ranks, start)
			switch length := end - start; {
			case layout.Shared(c.pool, length, len(ranks)):
				mu.Lock()
				long = append(long, [2]int{start, end})
				mu.Unlock()
			case length > 1:
				if length > len(spare.Words) {
					spare.Release()
					spare = workers.Borrow[uint64](c.pool, length)
				}
				t.sortAlone(one, indices[start:end], spare.Words[:length])
			}
			start = end
		}
	})
	for i := 0; err == nil && i < len(long); i++ {
		start, end := long[i][0], long[i][1]
		err = t.sort(c, indices[start:end], ranks[start:end])
	}
	return err
}

// runEnd returns where the run of ranks that equal ranks[start] ends.
func runEnd(ranks []uint64, start int) int {
	end := start + 1
	for end < len(ranks) && ranks[end] == ranks[start] {
		end++
	}
	return end
}

func (t table[V]) rest() table[V] { return table[V]{t.columns[1:], t.base, t.stride} }

// rankOrder is the order of the first column's ranks.
func (t table[V]) rankOrder() keybits.Order {
	column := &t.columns[0]
	return keybits.Order{SkipHigh: uint8(64 - keybits.OrderOf(*column).Bits(column.Words.Bits()))}
}

// rank fills ranks from the first column of the rows with those indices.
func (t table[V]) rank(ranks []uint64, indices []V) {
	words.OrderedBitsAt(ranks, &t.columns[0], indices, t.base, t.stride)
}

// compare orders two rows by their columns, and then by index.
func (t table[V]) compare(a, b V) int {
	for ; len(t.columns) > 0; t = t.rest() {
		var ranks [2]uint64
		t.rank(ranks[:], []V{a, b})
		if ranks[0] != ranks[1] {
			return cmp.Compare(ranks[0], ranks[1])
		}
	}
	return cmp.Compare(a, b)
}
