package engine

import (
	"context"

	"github.com/lanesort/lanesort/internal/host/compare"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// Elements are values without pointers, in slices that a comparison orders.
type Elements[T any] struct {
	Data    []T
	Layout  job.Layout
	Compare func(a, b *T) int
}

// Sort sorts each slice.
func (x Elements[T]) Sort(ctx context.Context, pool *workers.Pool) error {
	return eachSlice[uint32](executor{ctx, pool}, &job.Job{Layout: x.Layout}, len(x.Data), nil, x)
}

func (x Elements[T]) slices(e executor, lo, hi int) error {
	if x.Layout.Stride > 1 {
		return x.strided(e, lo, hi)
	}
	c := compare.Comparison[T, compare.ByPointer]{Pointers: x.Compare}
	if e.ctx.Done() != nil {
		c.Context = e.ctx
	}
	for s := lo; s < hi; s++ {
		slice := layout.SliceOf(x.Layout, s, len(x.Data))
		c.SortShared(e.pool, x.Data[slice.Start:][:slice.Len])
	}
	return e.ctx.Err()
}

// strided sorts slices along an inner axis, a band at a time, by way of contiguous copies.
func (x Elements[T]) strided(e executor, lo, hi int) error {
	length := x.Layout.Length
	widest := bandWidth[T](hi-lo, length)
	room := borrowPlain[T](e.pool, widest*length)
	defer room.Release()
	for ; lo < hi; lo += widest {
		count := min(widest, hi-lo)
		b := band[T]{x.Data, room.elements[:count*length], lo, length, x.Layout.Stride}
		err := b.transpose(e, load)
		if err == nil {
			err = Elements[T]{b.packed, job.Layout{Length: length, Stride: 1}, x.Compare}.slices(e, 0, count)
		}
		if err != nil {
			return err
		}
		_ = b.transpose(executor{context.Background(), e.pool}, store) // half a band would be no permutation
	}
	return nil
}
