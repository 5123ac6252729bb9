package lanesort

import (
	"context"
	"errors"
	"slices"

	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/options"
	"github.com/lanesort/lanesort/internal/workers"
)

// runStrings carries out the job, which lacks its keys, on the host.
func (c *call) runStrings(ctx context.Context, keys []string, descending bool) error {
	if c.Has(options.Bits) {
		return options.ErrBitsNeedUnsigned
	}
	if err := c.checkOpen(ctx); err != nil {
		return err
	}
	if len(c.job.Values.U64) > 0 {
		return newStringJob(c, keys, descending, c.job.Values.U64).run(ctx, c.pool())
	}
	return newStringJob(c, keys, descending, c.job.Values.U32).run(ctx, c.pool())
}

// checkOpen asks the Sorter, with an empty job, whether it is closed or was never
// made. Its other troubles do not concern a sort on the host.
func (c *call) checkOpen(ctx context.Context) error {
	job := c.job
	c.job = Job{Op: OpSort, Keys: c.key[:]}
	err := c.sorter.Do(ctx, &c.job)
	c.job = job
	if errors.Is(err, ErrClosed) || errors.Is(err, ErrInvalid) {
		return err
	}
	return ctx.Err()
}

// A stringJob is a Job whose keys are strings.
type stringJob[V numeric.Value] struct {
	op         Op
	keys       []string
	descending bool
	values     []V
	layout     Layout
	k          int
}

func newStringJob[V numeric.Value](c *call, keys []string, descending bool, values []V) stringJob[V] {
	return stringJob[V]{c.job.Op, keys, descending, values, c.job.Layout, c.job.K}
}

// oneWorker sorts the slices of a batch, which has a goroutine to itself.
var oneWorker = workers.NewPool(1)

func (j stringJob[V]) run(ctx context.Context, pool *workers.Pool) error {
	switch {
	case j.op == OpTopK && j.k == 0:
		return nil
	case j.op == OpPerm && j.layout.Whole():
		return host.StringPerm(ctx, pool, j.keys, j.values, j.descending)
	case j.layout.Whole():
		return j.slice(ctx, pool, 0, new(stringScratch[V]))
	case j.op == OpPerm:
		layout.FillUncovered(j.layout, j.values)
	}
	return j.inParallel(ctx, pool)
}

func (j stringJob[V]) inParallel(ctx context.Context, pool *workers.Pool) error {
	batch := func(lo, hi int) {
		var scratch stringScratch[V]
		for s := lo; s < hi; s++ {
			_ = j.slice(context.Background(), oneWorker, s, &scratch) // fails only when its context ends
		}
	}
	shared := func(s int) error { return j.slice(ctx, pool, s, new(stringScratch[V])) }
	return layout.Each(ctx, pool, j.layout, len(j.keys), batch, shared)
}

// stringScratch is reused from one slice to the next.
type stringScratch[V numeric.Value] struct {
	keys   []string
	values []V
	perm   []uint64
}

func (j *stringJob[V]) slice(ctx context.Context, pool *workers.Pool, s int, scratch *stringScratch[V]) error {
	slice := layout.SliceOf(j.layout, s, len(j.keys))
	if j.op == OpTopK {
		return j.top(ctx, pool, slice, layout.TopSlice(j.layout, s, j.k), scratch)
	}
	keys := j.keys[slice.Start:][:slice.Len]
	if j.op == OpSort && len(j.values) == 0 && slice.Stride == 1 {
		return host.Strings(ctx, pool, keys, j.descending)
	}
	if j.op == OpSort || slice.Stride > 1 {
		scratch.keys = copySlice(scratch.keys, j.keys, slice)
		keys = scratch.keys
	}
	scratch.perm = slices.Grow(scratch.perm[:0], slice.Len)[:slice.Len]
	if err := host.StringPerm(ctx, pool, keys, scratch.perm, j.descending); err != nil {
		return err
	}
	if j.op == OpPerm {
		first := V(layout.FirstIndex(j.layout, slice))
		for i, from := range scratch.perm {
			j.values[slice.At(i)] = first + V(from)
		}
		return nil
	}
	gatherSlice(pool, j.keys, slice, keys, scratch.perm)
	if len(j.values) > 0 {
		scratch.values = copySlice(scratch.values, j.values, slice)
		gatherSlice(pool, j.values, slice, scratch.values, scratch.perm)
	}
	return nil
}

// top collects keys that beat the k-th best so far, and cuts them back to k by
// sorting whenever they have doubled.
func (j *stringJob[V]) top(ctx context.Context, pool *workers.Pool, slice, result layout.Slice, scratch *stringScratch[V]) error {
	const fewestNew = 64
	best := scratch.perm[:0]
	for i := 0; i < slice.Len; {
		barred, bar := len(best) > 0, ""
		if barred {
			bar = j.keys[best[j.k-1]]
		}
		for ; i < slice.Len && len(best)-j.k < max(j.k, fewestNew); i++ {
			if key := j.keys[slice.At(i)]; !barred || j.descending && key > bar || !j.descending && key < bar {
				best = append(best, uint64(slice.At(i)))
			}
		}
		if err := host.StringIndices(ctx, pool, j.keys, best, j.descending); err != nil {
			return err
		}
		best = best[:j.k]
	}
	for i, at := range best {
		j.values[result.At(i)] = V((int(at) - slice.Start) / slice.Stride)
	}
	scratch.perm = best
	return nil
}

// copySlice copies one slice of array into buffer, which it may grow.
func copySlice[T any](buffer, array []T, slice layout.Slice) []T {
	buffer = slices.Grow(buffer[:0], slice.Len)[:slice.Len]
	for i := range buffer {
		buffer[i] = array[slice.At(i)]
	}
	return buffer
}

// gatherSlice sets element i of one slice of array to src[perm[i]].
func gatherSlice[T any](pool *workers.Pool, array []T, slice layout.Slice, src []T, perm []uint64) {
	if slice.Stride == 1 {
		gather(pool, array[slice.Start:], src, perm)
		return
	}
	for i, from := range perm {
		array[slice.At(i)] = src[from]
	}
}
