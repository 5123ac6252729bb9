package cpu

import (
	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/job"
)

// A task is a valid Job with the widths of its words resolved.
type task[W keybits.Word, V numeric.Value] struct {
	job    *job.Job
	keys   []W // the first column
	order  keybits.Order
	values []V
	layout job.Layout
}

func run(c crew, j *job.Job) error {
	if len(j.Values.U64) > 0 {
		return runWithValues(c, j, j.Values.U64)
	}
	return runWithValues(c, j, j.Values.U32)
}

func runWithValues[V numeric.Value](c crew, j *job.Job, values []V) error {
	switch keys := &j.Keys[0].Words; {
	case len(keys.U8) > 0:
		return runTask(c, j, keys.U8, j.Splitters.U8, values)
	case len(keys.U16) > 0:
		return runTask(c, j, keys.U16, j.Splitters.U16, values)
	case len(keys.U32) > 0:
		return runTask(c, j, keys.U32, j.Splitters.U32, values)
	case len(keys.U64) > 0:
		return runTask(c, j, keys.U64, j.Splitters.U64, values)
	}
	clear(j.Offsets)
	return nil
}

func runTask[W keybits.Word, V numeric.Value](c crew, j *job.Job, keys, splitters []W, values []V) error {
	order := keybits.OrderOf(j.Keys[0])
	if j.Op == job.OpSort && j.Layout.Whole() {
		return sortPairs(c, keys, values, order)
	}
	t := task[W, V]{j, keys, order, values, j.Layout}
	switch {
	case j.Op == job.OpSplit && len(splitters) > 0:
		return t.splitByBounds(c, splitters)
	case j.Op == job.OpSplit:
		return t.splitByBits(c)
	case j.Op == job.OpTopK && j.K == 0:
		return nil
	case j.Op == job.OpPerm && t.layout.Whole() && !t.indirect():
		return host.Perm(c.ctx, c.pool, keys, values, t.order)
	case j.Op == job.OpPerm:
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
	return layout.Each(c.ctx, c.pool, t.layout, len(t.keys),
		func(lo, hi int) { t.batch(c, lo, hi) },
		func(s int) error { return t.slices(c, s, s+1, t.slice(s).Len) })
}

// batch does slices lo to hi-1 on the calling goroutine.
func (t *task[W, V]) batch(c crew, lo, hi int) {
	longest := layout.Longest(t.layout, lo, hi, len(t.keys))
	c = c.one(longest)
	defer c.dismiss()
	_ = t.slices(c, lo, hi, longest) // a lone worker does not fail
}

func (t *task[W, V]) slices(c crew, lo, hi, longest int) error {
	switch {
	case t.job.Op == job.OpTopK:
		return t.topSlices(c, lo, hi)
	case t.indirect():
		return t.permIndirect(c, lo, hi, longest)
	case t.layout.Stride > 1:
		return t.sortStrided(c, lo, hi)
	case t.job.Op == job.OpPerm:
		return t.permContiguous(c, lo, hi, longest)
	}
	return t.sortContiguous(c, lo, hi)
}

func (t *task[W, V]) slice(s int) layout.Slice { return layout.SliceOf(t.layout, s, len(t.keys)) }

// indirect reports whether keys must be read through their indices.
func (t *task[W, V]) indirect() bool { return t.job.LowMemory || len(t.job.Keys) > 1 }
