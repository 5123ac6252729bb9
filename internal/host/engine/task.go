package engine

import (
	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/job"
)

// A task is a job with one column, whose types are resolved.
type task[K any, V value, M method[K, V]] struct {
	method M
	job    *job.Job
	keys   []K
	values []V
}

// A batch is slices that lie end to end.
type batch[K any, V value] struct {
	keys   []K
	values []V
	count  int
	// The slices are segments at these offsets among all keys or, without any,
	// are all as long.
	offsets []int
	length  int
	// copied says that keys are scratch, which may be reordered.
	copied bool
}

// start returns where slice i starts in b.keys.
func (b *batch[K, V]) start(i int) int {
	if b.offsets != nil {
		return b.offsets[i] - b.offsets[0]
	}
	return i * b.length
}

// cut returns slices lo to hi-1 of a batch that has a value for each key, or none.
func (b batch[K, V]) cut(lo, hi int) batch[K, V] {
	start, end := b.start(lo), b.start(hi)
	b.keys, b.values, b.count = b.keys[start:end], part(b.values, start, end), hi-lo
	if b.offsets != nil {
		b.offsets = b.offsets[lo : hi+1]
	}
	return b
}

// part returns values[lo:hi], or nothing if there are no values.
func part[V value](values []V, lo, hi int) []V {
	if len(values) == 0 {
		return nil
	}
	return values[lo:hi]
}

func (t task[K, V, M]) run(e executor) error {
	if t.job.Op.Base() == job.OpTopK && len(t.job.Layout.Segments) > 0 {
		return t.topOfSegments(e)
	}
	return eachSlice(e, t.job, len(t.keys), t.values, t)
}

func (t task[K, V, M]) slices(e executor, lo, hi int) error {
	l := t.job.Layout
	if len(l.Segments) > 0 {
		start, end := l.Segments[lo], l.Segments[hi]
		return t.do(e, batch[K, V]{keys: t.keys[start:end], values: part(t.values, start, end), count: hi - lo, offsets: l.Segments[lo : hi+1]})
	}
	length := l.Indices(len(t.keys))
	results := t.job.Op.Results(job.Layout{}, length, t.job.K)
	switch {
	case results == 0:
		return nil
	case l.Stride > 1:
		return t.strided(e, lo, hi, results)
	}
	return t.do(e, batch[K, V]{keys: t.keys[lo*length : hi*length], values: part(t.values, lo*results, hi*results), count: hi - lo, length: length})
}

func (t task[K, V, M]) do(e executor, b batch[K, V]) error {
	switch {
	case len(b.keys) == 0:
		return nil
	case t.job.Op.Base() == job.OpSort:
		return t.sort(e, b)
	case t.job.Op.Base() == job.OpPerm:
		return t.perm(e, b)
	case t.job.Op.Base() == job.OpTopK:
		return t.top(e, b, t.job.K)
	}
	return t.job.Op.Unsupported()
}

func (t task[K, V, M]) sort(e executor, b batch[K, V]) error {
	sorted, all := t.method.SortTiny(b)
	for i := 0; i < b.count && !all; i++ {
		start, end := b.start(i), b.start(i+1)
		if end-start <= sorted {
			continue
		}
		if err := t.method.Sort(e, b.keys[start:end], part(b.values, start, end)); err != nil {
			return err
		}
	}
	return nil
}

// perm sorts a copy of the keys with their indices. A slice that is long, or
// alone, goes to the method, which may do without a copy.
func (t task[K, V, M]) perm(e executor, b batch[K, V]) error {
	last := b.cut(b.count-1, b.count)
	if !b.copied && (b.count == 1 || len(last.keys) > layout.BatchKeys) {
		if b.count > 1 {
			if err := t.perm(e, b.cut(0, b.count-1)); err != nil {
				return err
			}
		}
		if err := t.method.Perm(e, last.keys, last.values); err != nil || b.offsets == nil {
			return err
		}
		return addTo(e, last.values, V(last.offsets[0]))
	}
	if !b.copied {
		spare := t.method.Borrow(e.pool, len(b.keys))
		defer spare.Release()
		copy(spare.Words, b.keys)
		b.keys = spare.Words
	}
	if b.offsets != nil {
		layout.Iota(b.values, b.offsets[0])
		return t.sort(e, b)
	}
	for at := 0; at < len(b.values); at += b.length {
		if b.length <= layout.BatchKeys {
			layout.Iota(b.values[at:at+b.length], 0)
		} else if err := permute.Identity(e.ctx, e.pool, b.values[at:at+b.length], 0); err != nil {
			return err
		}
	}
	return t.sort(e, b)
}

func addTo[V value](e executor, indices []V, first V) error {
	if len(indices) > layout.BatchKeys {
		return e.pool.TryRange(e.ctx, len(indices), layout.BatchKeys, func(lo, hi int) error { return addTo(e, indices[lo:hi], first) })
	}
	for i := range indices {
		indices[i] += first
	}
	return nil
}
