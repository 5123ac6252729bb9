package cpu

import (
	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
)

// A task is a valid Job with the widths of its words resolved.
type task[W keybits.Word, V numeric.Value] struct {
	job    *lanesort.Job
	keys   []W // the first column
	order  keybits.Order
	values []V
	layout layout.Layout
}

func run(c crew, job *lanesort.Job) error {
	if len(job.Values.U64) > 0 {
		return runWithValues(c, job, job.Values.U64)
	}
	return runWithValues(c, job, job.Values.U32)
}

func runWithValues[V numeric.Value](c crew, job *lanesort.Job, values []V) error {
	switch keys := &job.Keys[0].Words; {
	case len(keys.U8) > 0:
		return runTask(c, job, keys.U8, job.Splitters.U8, values)
	case len(keys.U16) > 0:
		return runTask(c, job, keys.U16, job.Splitters.U16, values)
	case len(keys.U32) > 0:
		return runTask(c, job, keys.U32, job.Splitters.U32, values)
	case len(keys.U64) > 0:
		return runTask(c, job, keys.U64, job.Splitters.U64, values)
	}
	clear(job.Offsets)
	return nil
}

func runTask[W keybits.Word, V numeric.Value](c crew, job *lanesort.Job, keys, splitters []W, values []V) error {
	order := keybits.OrderOf(job.Keys[0])
	if job.Op == lanesort.OpSort && layout.Layout(job.Layout).Whole() {
		return sortPairs(c, keys, values, order)
	}
	t := task[W, V]{job, keys, order, values, layout.Layout(job.Layout)}
	switch {
	case job.Op == lanesort.OpSplit && len(splitters) > 0:
		return t.splitByBounds(c, splitters)
	case job.Op == lanesort.OpSplit:
		return t.splitByBits(c)
	case job.Op == lanesort.OpTopK && job.K == 0:
		return nil
	case job.Op == lanesort.OpPerm && t.layout.Whole() && !t.indirect():
		return host.Perm(c.ctx, c.pool, keys, values, t.order)
	case job.Op == lanesort.OpPerm:
		layout.FillUncovered(t.layout, values)
	}
	if len(keys) <= layout.BatchKeys {
		t.batch(c, 0, t.layout.Count(len(keys)))
		return nil
	}
	return t.inParallel(c)
}

// inParallel takes a copy of t, so that only large jobs move one to the heap.
func (t task[W, V]) inParallel(c crew) error {
	return t.layout.Each(c.ctx, c.pool, len(t.keys),
		func(lo, hi int) { t.batch(c, lo, hi) },
		func(s int) error { return t.slices(c, s, s+1, t.slice(s).Len) })
}

// batch does slices lo to hi-1 on the calling goroutine.
func (t *task[W, V]) batch(c crew, lo, hi int) {
	longest := t.layout.Longest(lo, hi, len(t.keys))
	c = c.one(longest)
	defer c.dismiss()
	_ = t.slices(c, lo, hi, longest) // a lone worker does not fail
}

func (t *task[W, V]) slices(c crew, lo, hi, longest int) error {
	switch {
	case t.job.Op == lanesort.OpTopK:
		return t.topSlices(c, lo, hi)
	case t.indirect():
		return t.permIndirect(c, lo, hi, longest)
	case t.layout.Stride > 1:
		return t.sortStrided(c, lo, hi)
	case t.job.Op == lanesort.OpPerm:
		return t.permContiguous(c, lo, hi, longest)
	}
	return t.sortContiguous(c, lo, hi)
}

func (t *task[W, V]) slice(s int) layout.Slice { return t.layout.Slice(s, len(t.keys)) }

// indirect reports whether keys must be read through their indices.
func (t *task[W, V]) indirect() bool { return t.job.LowMemory || len(t.job.Keys) > 1 }
