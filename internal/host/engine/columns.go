package engine

import (
	"cmp"
	"sync"

	"github.com/lanesort/lanesort/internal/host/compare"
	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// An indirect is an OpPerm job whose keys are read through their indices.
type indirect[V value] struct {
	job  *job.Job
	perm []V
}

func (t indirect[V]) slices(e executor, lo, hi int) error {
	l, n := t.job.Layout, len(t.perm)
	longest := 0
	for s := lo; s < hi; s++ {
		longest = max(longest, layout.SliceOf(l, s, n).Len)
	}
	direct := longest // the longest slice that is sorted in one piece
	if t.job.LowMemory {
		direct = min(longest, 2*bucketKeys)
	}
	ordered := workers.Borrow[uint64](e.pool, direct)
	defer ordered.Release()
	var packed workers.Buffer[V]
	if l.Stride > 1 {
		packed = workers.Borrow[V](e.pool, longest)
		defer packed.Release()
	}

	for s := lo; s < hi; s++ {
		slice := layout.SliceOf(l, s, n)
		rows, first := table[V]{t.job.Keys, 0, 1}, slice.Start
		if l.Length > 0 {
			rows.base, rows.stride, first = slice.Start, slice.Stride, 0
		}
		perm := packed.Words
		if slice.Stride == 1 {
			perm = t.perm[slice.Start:][:slice.Len]
		}
		var err error
		if slice.Len > direct {
			err = rows.sortInBuckets(e, perm, first)
		} else if err = permute.Identity(e.ctx, e.pool, perm, first); err == nil {
			err = rows.sort(e, perm, ordered.Words[:slice.Len])
		}
		if err == nil && slice.Stride > 1 {
			err = band[V]{t.perm, perm, s, slice.Len, slice.Stride}.transpose(e, store)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A table is columns of keys. The row with index i lies at base + i*stride.
type table[V value] struct {
	columns      []job.Key
	base, stride int
}

// sort sorts indices by the first column, and then each run of ties by the
// rest, so later columns are read only where they matter. ordered is scratch as
// long as indices.
func (t table[V]) sort(e executor, indices []V, ordered []uint64) error {
	if len(indices) > layout.BatchKeys {
		return t.sortLong(e, indices, ordered)
	}
	t.read(ordered, indices)
	err := t.method().Sort(e, ordered, indices)
	for start := 0; err == nil && len(t.columns) > 1 && start < len(ordered); {
		end := runEnd(ordered, start)
		if end-start > 1 {
			err = t.rest().sort(e, indices[start:end], ordered[start:end])
		}
		start = end
	}
	return err
}

func (t table[V]) sortLong(e executor, indices []V, ordered []uint64) error {
	err := e.pool.ForRange(e.ctx, len(indices), layout.BatchKeys, func(lo, hi int) { t.read(ordered[lo:hi], indices[lo:hi]) })
	if err == nil {
		err = t.method().Sort(e, ordered, indices)
	}
	if err != nil || len(t.columns) == 1 {
		return err
	}
	return t.rest().sortTies(e, indices, ordered)
}

// sortTies sorts each run of indices whose ordered bits are equal.
func (t table[V]) sortTies(e executor, indices []V, ordered []uint64) error {
	var (
		mu   sync.Mutex
		long [][2]int
	)
	err := e.pool.TryRange(e.ctx, len(ordered), layout.BatchKeys, func(lo, hi int) (err error) {
		// Each piece takes the runs that start in it. Its neighbours read ordered
		// too, so it sorts in a buffer of its own.
		start := lo
		if lo > 0 {
			start = runEnd(ordered[:hi], lo-1)
		}
		spare := workers.Borrow[uint64](e.pool, layout.BatchKeys)
		defer func() { spare.Release() }()
		for start < hi && err == nil {
			for start+1 < hi && ordered[start] != ordered[start+1] {
				start++
			}
			end := runEnd(ordered, start)
			switch length := end - start; {
			case length == len(ordered) || layout.Shared(e.pool, length, len(ordered)):
				mu.Lock()
				long = append(long, [2]int{start, end})
				mu.Unlock()
			case length > 1:
				if length > len(spare.Words) {
					spare.Release()
					spare = workers.Borrow[uint64](e.pool, length)
				}
				err = t.sort(e.alone(), indices[start:end], spare.Words[:length])
			}
			start = end
		}
		return err
	})
	for i := 0; err == nil && i < len(long); i++ {
		start, end := long[i][0], long[i][1]
		err = t.sort(e, indices[start:end], ordered[start:end])
	}
	return err
}

// runEnd returns where the run of sorted words that equal sorted[start] ends.
func runEnd(sorted []uint64, start int) int {
	const scanned = 64
	end := start + 1
	for ; end < len(sorted) && sorted[end] == sorted[start]; end++ {
		if rest := sorted[end:]; end-start == scanned {
			return end + compare.Gallop(len(rest), func(i int) bool { return rest[i] != rest[0] })
		}
	}
	return end
}

func (t table[V]) rest() table[V] { return table[V]{t.columns[1:], t.base, t.stride} }

// method sorts the first column's ordered bits.
func (t table[V]) method() numbers[uint64, V] {
	column := &t.columns[0]
	return numbers[uint64, V]{keybits.Order{SkipHigh: uint8(64 - keybits.OrderOf(*column).Bits(column.Words.Bits()))}}
}

// read fills ordered from the first column of the rows with those indices.
func (t table[V]) read(ordered []uint64, indices []V) {
	words.OrderedBitsAt(ordered, &t.columns[0], indices, t.base, t.stride)
}

// compare orders two rows by their columns, and then by index.
func (t table[V]) compare(a, b V) int {
	for ; len(t.columns) > 0; t = t.rest() {
		var ordered [2]uint64
		t.read(ordered[:], []V{a, b})
		if ordered[0] != ordered[1] {
			return cmp.Compare(ordered[0], ordered[1])
		}
	}
	return cmp.Compare(a, b)
}
