package table

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/host/strsort"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/job"
)

// stageWords is the most words of Fixed keys in a stage. Few hashes tie on so many.
const stageWords = 2

// stageLength returns how many of the first parts are sorted together. Strings that
// are mostly distinct would take as long to rank as to sort, so they are a stage alone.
func stageLength(parts []Column) int {
	fixed := 0
	for i := range parts {
		c := &parts[i]
		data := unsafe.String(unsafe.SliceData(c.Data), len(c.Data))
		if c.isText() && !strsort.Repetitive(c.Rows, func(row int) string { return c.text(data, row) }) {
			return max(i, 1)
		}
		if fixed += simd.Bit(c.Form == Fixed); fixed > stageWords {
			return i
		}
	}
	return len(parts)
}

func perm[V permute.Index](s *step, parts []Column, j job.Job) error {
	g, err := slicesOf[V](s, j.Layout)
	if err != nil {
		return err
	}
	order, err := sortGroups(s, parts, g, j.LowMemory)
	if err != nil {
		return err
	}
	return report(s, &j, order)
}

// sortGroups returns the rows of g with each group in order. It sorts by one stage after
// another, and each run of rows that still tie is a group of the next. It overwrites g.rows.
func sortGroups[V permute.Index](s *step, parts []Column, g groups[V], lowMemory bool) ([]V, error) {
	r := refinement[V]{groups: g, lowMemory: lowMemory}
	n := len(g.rows)
	if g.rows == nil {
		n = s.rows()
	}
	r.order = lend[V](s, n)
	for len(parts) > 0 && len(r.offsets) > 1 {
		length := stageLength(parts)
		if err := r.stage(s, parts[:length], length == len(parts)); err != nil {
			return nil, err
		}
		parts = parts[length:]
	}
	if len(g.offsets) == 1 {
		return r.order, permute.Identity(s.Context, s.Pool, r.order, 0)
	}
	return r.order, nil
}

// A refinement is the order by the stages so far, and the groups that tie in it.
type refinement[V permute.Index] struct {
	order []V
	groups[V]
	places    []V // of the groups' rows in order; nil at first, when those are all
	lowMemory bool
}

// stage sorts the groups by some parts. What outlasts it comes from outer.
func (r *refinement[V]) stage(outer *step, parts []Column, last bool) error {
	s := &step{Table: outer.Table}
	defer s.arena.Release()
	keys, err := keysOf(s, parts, r.rows, r.lowMemory)
	if err != nil {
		return err
	}
	sorted := r.order
	if r.rows != nil {
		sorted = lend[V](s, len(r.rows))
	}
	n := len(sorted)
	if err := keys.run(s, job.Job{Op: job.OpPerm, Values: words.Of(sorted), Layout: r.layout(n), LowMemory: r.lowMemory}); err != nil {
		return err
	}
	if r.rows != nil {
		err = s.each(n, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				r.order[rowAt(r.places, i)] = r.rows[sorted[i]]
			}
		})
	}
	if err != nil || last {
		return err
	}
	// starts[i] says that the row at i does not tie with the one before.
	starts := lend[uint8](s, n+1)
	if err := s.each(n, func(lo, hi int) { markStarts(starts[lo:hi], keys, sorted[max(lo-1, 0):hi]) }); err != nil {
		return err
	}
	err = s.inOrder(len(r.offsets), func(lo, hi int) {
		for _, offset := range r.offsets[lo:hi] {
			starts[offset] = 1
		}
	})
	if err != nil {
		return err
	}
	return r.keepTies(outer, starts)
}

// markStarts marks the last len(starts) of sorted, where each differs from the one before.
func markStarts[V permute.Index](starts []uint8, k keys, sorted []V) {
	clear(starts)
	starts = starts[len(starts)+1-len(sorted):]
	const block = 512
	for at := 0; at < len(starts); at += block - 1 {
		rows := sorted[at:min(at+block, len(sorted))]
		marks := starts[at:][:len(rows)-1]
		if len(k.numbers) == 0 {
			strsort.MarkChanges(marks, k.texts, rows)
		}
		var ordered [block]uint64
		for c := range k.numbers {
			words.OrderedBitsAt(ordered[:len(rows)], &k.numbers[c], rows, 0, 1)
			for i := range marks {
				marks[i] |= uint8(simd.Bit(ordered[i] != ordered[i+1]))
			}
		}
	}
}

// keepTies makes a group of each run of several rows.
func (r *refinement[V]) keepTies(s *step, starts []uint8) error {
	first, end, old := r.offsets[0], r.offsets[len(r.offsets)-1], r.places
	if old == nil {
		r.places, r.offsets = lend[V](s, end-first), lend[int](s, (end-first)/2+2)
		if r.rows == nil {
			r.rows = lend[V](s, end-first)
		}
	}
	places, rows, offsets := r.places, r.rows, r.offsets[:cap(r.offsets)]
	n, count := 0, 0
	err := s.inOrder(end-first, func(lo, hi int) {
		for i := first + lo; i < first+hi; i++ {
			if starts[i]&starts[i+1] == 0 {
				place := rowAt(old, i)
				places[n], rows[n], offsets[count] = V(place), r.order[place], n
				n, count = n+1, count+int(starts[i])
			}
		}
	})
	offsets[count] = n
	r.places, r.rows, r.offsets = places[:n], rows[:n], offsets[:count+1]
	return err
}
