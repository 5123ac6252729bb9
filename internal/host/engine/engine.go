// Package engine carries out jobs on the CPU: every operation, in every layout,
// on numbers and on strings.
//
// Whatever returns its context's error leaves a permutation of its input, with
// pairs together.
package engine

import (
	"cmp"
	"context"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// A value is a word that travels with a key, or an index.
type value = numeric.Value

// An executor is who does a piece of work, and for how long.
type executor struct {
	ctx  context.Context
	pool *workers.Pool
}

// alone returns the executor for one of the workers that e keeps busy.
func (e executor) alone() executor { return executor{e.ctx, e.pool.Alone()} }

// Run carries out a valid job.
func Run(ctx context.Context, pool *workers.Pool, j *job.Job) error {
	if j.Op.Base() == job.OpPermWith {
		return j.Op.Unsupported()
	}
	if j.Keys[0].Words.Len() == 0 {
		clear(j.Offsets)
		return nil
	}
	if len(j.Values.U64) > 0 {
		return run(executor{ctx, pool}, j, j.Values.U64)
	}
	return run(executor{ctx, pool}, j, j.Values.U32)
}

func run[V value](e executor, j *job.Job, values []V) error {
	switch keys := &j.Keys[0].Words; {
	case len(keys.U8) > 0:
		return runWords(e, j, keys.U8, j.Splitters.U8, values)
	case len(keys.U16) > 0:
		return runWords(e, j, keys.U16, j.Splitters.U16, values)
	case len(keys.U32) > 0:
		return runWords(e, j, keys.U32, j.Splitters.U32, values)
	}
	return runWords(e, j, j.Keys[0].Words.U64, j.Splitters.U64, values)
}

func runWords[W keybits.Word, V value](e executor, j *job.Job, keys, splitters []W, values []V) error {
	m := numbers[W, V]{keybits.OrderOf(j.Keys[0])}
	switch {
	case j.Op.Base() == job.OpSort && j.Layout.Whole(): // the shortest way for the commonest job
		return m.Sort(e, keys, values)
	case j.Op.Base() == job.OpSplit:
		return m.split(e, keys, values, splitters, j.Offsets)
	case j.Op.Base() == job.OpPerm && (j.LowMemory || len(j.Keys) > 1):
		return eachSlice(e, j, len(keys), values, indirect[V]{j, values})
	}
	return task[W, V, numbers[W, V]]{m, j, keys, values}.run(e)
}

// RunStrings carries out a valid job whose keys are these, in place of j.Keys.
func RunStrings(ctx context.Context, pool *workers.Pool, j *job.Job, keys []string, descending bool) error {
	if len(j.Values.U64) > 0 {
		return runStrings(executor{ctx, pool}, j, keys, j.Values.U64, descending)
	}
	return runStrings(executor{ctx, pool}, j, keys, j.Values.U32, descending)
}

func runStrings[V value](e executor, j *job.Job, keys []string, values []V, descending bool) error {
	return task[string, V, texts[V]]{texts[V]{descending}, j, keys, values}.run(e)
}

// A slicer does its job on slices lo to hi-1.
type slicer interface {
	slices(e executor, lo, hi int) error
}

func eachSlice[V value, S slicer](e executor, j *job.Job, n int, values []V, s S) error {
	if n == 0 {
		return nil
	}
	if start, end := layout.Covered(j.Layout, n); j.Op.Base() == job.OpPerm {
		if err := cmp.Or(permute.Identity(e.ctx, e.pool, values[:start], 0), permute.Identity(e.ctx, e.pool, values[end:], end)); err != nil {
			return err
		}
	}
	if j.Layout.Whole() || n <= layout.BatchKeys {
		return s.slices(e, 0, j.Layout.Count(n))
	}
	return layout.Each(e.ctx, e.pool, j.Layout, n, func(pool *workers.Pool, lo, hi int) error {
		return s.slices(executor{e.ctx, pool}, lo, hi)
	})
}
