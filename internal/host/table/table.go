package table

import (
	"context"
	"fmt"
	"math"

	"github.com/lanesort/lanesort/internal/host/pack"
	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/host/strsort"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// A Sorter carries out the jobs that order a table.
type Sorter interface {
	Run(ctx context.Context, j job.Job) error
	// RunStrings takes a job without its keys.
	RunStrings(ctx context.Context, j job.Job, keys []string, descending bool) error
}

// A Table is columns of equal length, and who orders them.
type Table struct {
	Context context.Context
	Pool    *workers.Pool
	Sorter  Sorter
	Columns []Column
}

// Run carries out an OpPerm or OpTopK job that is valid but for its keys, which are t's columns.
func (t *Table) Run(j job.Job) error {
	parts, err := t.parts()
	if err != nil {
		return err
	}
	s := step{Table: t}
	defer s.arena.Release()
	if uint64(t.rows()) <= math.MaxUint32 {
		return run[uint32](&s, parts, j)
	}
	return run[uint64](&s, parts, j)
}

func (t *Table) rows() int { return t.Columns[0].Rows }

func run[V permute.Index](s *step, parts []Column, j job.Job) error {
	switch {
	case len(parts) == 1 || j.Values.Len() == 0 || j.Op == job.OpPerm && stageLength(parts) == len(parts):
		if j.Values.Len() == 0 {
			parts = parts[:1]
		}
		keys, err := keysOf[V](s, parts, nil, j.LowMemory)
		if err != nil {
			return err
		}
		return keys.run(s, j)
	case j.Op == job.OpTopK:
		return top[V](s, parts, j)
	}
	return perm[V](s, parts, j)
}

// A step is some work on a table, and the scratch that lasts as long.
type step struct {
	*Table
	arena workers.Arena
}

func lend[W keybits.Word | int](s *step, n int) []W { return workers.Lend[W](&s.arena, s.Pool, n) }

func gather[W keybits.Word, V permute.Index](s *step, x []W, rows []V) ([]W, error) {
	taken := lend[W](s, len(rows))
	return taken, permute.Gather(s.Context, s.Pool, taken, x, rows)
}

// each calls body on pieces of [0, n), on all workers.
func (t *Table) each(n int, body func(lo, hi int)) error {
	return t.Pool.ForRange(t.Context, n, layout.BatchKeys, body)
}

// inOrder is each on one worker.
func (t *Table) inOrder(n int, body func(lo, hi int)) error {
	return t.Pool.Alone().ForRange(t.Context, n, layout.BatchKeys, body)
}

// keys are what one job sorts: columns of numbers or, if there are none, one of strings.
type keys struct {
	numbers    []job.Key
	texts      []string
	descending bool
}

// keysOf returns the keys for those rows of some parts. Strings among other parts are ranked.
func keysOf[V permute.Index](s *step, parts []Column, rows []V, lowMemory bool) (keys, error) {
	columns, fixed := make([]pack.Column, len(parts)), 0
	for i, part := range parts {
		taken, err := take(s, part, rows)
		switch {
		case err != nil:
			return keys{}, err
		case taken.isText() && len(parts) == 1:
			return keys{texts: taken.Strings, descending: taken.Key.Descending}, nil
		case taken.isText():
			if taken.Key.Words.U32, err = s.rank(taken.Strings); err != nil {
				return keys{}, err
			}
		case part.Form == Fixed:
			fixed++
		}
		columns[i] = pack.Column{Key: taken.Key, Valid: taken.Valid}
	}
	// Packing gains nothing on one column, and seldom on the words of hashes.
	numbers, err := pack.Keys(s.Context, s.Pool, &s.arena, columns, lowMemory || len(parts) == 1 || fixed == len(parts))
	return keys{numbers: numbers}, err
}

// rank returns numbers that compare as texts do.
func (s *step) rank(texts []string) ([]uint32, error) {
	if uint64(len(texts)) > math.MaxUint32 {
		return nil, fmt.Errorf("%w: a column of %d strings", job.ErrTooLarge, len(texts))
	}
	ranks := lend[uint32](s, len(texts))
	return ranks, strsort.Ranks(s.Context, s.Pool, texts, ranks)
}

func (k keys) run(s *step, j job.Job) error {
	if j.Keys = k.numbers; len(k.numbers) == 0 {
		return s.Sorter.RunStrings(s.Context, j, k.texts, k.descending)
	}
	return s.Sorter.Run(s.Context, j)
}

// groups are rows that are ordered a group at a time.
type groups[V permute.Index] struct {
	rows    []V   // nil for all, in order
	offsets []int // where in rows each group starts, and the last ends
}

// layout returns g's groups as the slices of n keys.
func (g groups[V]) layout(n int) job.Layout {
	if len(g.offsets) == 2 && g.offsets[0] == 0 && g.offsets[1] == n {
		return job.Layout{}
	}
	return job.Layout{Segments: g.offsets}
}

// slicesOf returns the slices of l as groups.
func slicesOf[V permute.Index](s *step, l job.Layout) (g groups[V], err error) {
	n := s.rows()
	if len(l.Segments) > 0 {
		return groups[V]{offsets: l.Segments}, nil
	}
	g.offsets = lend[int](s, l.Count(n)+1)
	err = s.each(len(g.offsets), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			g.offsets[i] = i * l.Indices(n)
		}
	})
	if err != nil || l.Stride <= 1 {
		return g, err
	}
	g.rows = lend[V](s, n)
	return g, s.each(n, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			g.rows[i] = V(layout.SliceOf(l, i/l.Length, n).At(i % l.Length))
		}
	})
}

// report writes the result of j, given the rows of each slice in turn.
func report[V permute.Index](s *step, j *job.Job, rows []V) error {
	l := j.Layout
	if l.Length == 0 {
		return s.each(len(rows), func(lo, hi int) { words.Store(j.Values, lo, rows[lo:hi]) })
	}
	results := job.Layout{Length: j.Op.Results(job.Layout{}, l.Length, j.K), Stride: l.Stride}
	return s.each(len(rows), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			at, position := layout.SliceOf(results, i/results.Length, len(rows)).At(i%results.Length), int(rows[i])/l.Stride%l.Length
			if len(j.Values.U32) > 0 {
				j.Values.U32[at] = uint32(position)
			} else {
				j.Values.U64[at] = uint64(position)
			}
		}
	})
}
