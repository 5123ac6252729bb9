package engine

import (
	"context"
	"unsafe"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

const (
	// A band of short slices has about cachedKeys, which stay in the cache.
	cachedKeys = 1 << 11
	// mostBandBytes bounds a band of long ones, whose way back cannot be cancelled.
	mostBandBytes = 64 << 20
)

// bandWidth returns how many of count strided slices to copy at a time.
func bandWidth[T any](count, length int) int {
	most := mostBandBytes / max(8, int(unsafe.Sizeof(*new(T))))
	return min(count, max(cachedKeys/length, layout.Neighbours), max(most/length, 1))
}

// strided does slices along an inner axis, a band at a time, by way of contiguous
// copies. Each slice has that many results.
func (t task[K, V, M]) strided(e executor, lo, hi, results int) error {
	length, stride := t.job.Layout.Length, t.job.Layout.Stride
	widest := bandWidth[K](hi-lo, length)
	keys := t.method.Borrow(e.pool, widest*length)
	defer keys.Release()
	values := workers.Borrow[V](e.pool, min(widest*results, len(t.values)))
	defer values.Release()

	moves := !t.job.Op.Describe().Indices
	for ; lo < hi; lo += widest {
		count := min(widest, hi-lo)
		b := batch[K, V]{keys: keys.Words[:count*length], values: part(values.Words, 0, count*results), count: count, length: length, copied: true}
		keyBand, valueBand := band[K]{t.keys, b.keys, lo, length, stride}, band[V]{t.values, b.values, lo, results, stride}
		err := keyBand.transpose(e, load)
		if err == nil && moves {
			err = valueBand.transpose(e, load)
		}
		if err == nil {
			err = t.do(e, b)
		}
		if err != nil {
			return err
		}
		back := e
		if moves {
			back.ctx = context.Background() // half a band would be no permutation
			_ = keyBand.transpose(back, store)
		}
		if err := valueBand.transpose(back, store); err != nil {
			return err
		}
	}
	return nil
}

// A band is strided slices of array, from slice first on, and their copies end to end.
type band[T any] struct {
	array, packed         []T
	first, length, stride int
}

type direction bool

const (
	load  direction = false
	store direction = true
)

func (b band[T]) transpose(e executor, d direction) error {
	if len(b.packed) <= layout.BatchKeys {
		b.transposeRows(d, 0, b.length)
		return nil
	}
	rows := max(1, layout.BatchKeys/(len(b.packed)/b.length))
	return e.pool.ForRange(e.ctx, b.length, rows, func(lo, hi int) { b.transposeRows(d, lo, hi) })
}

// transposeRows moves elements lo to hi-1 of each slice. Up to stride slices lie side by side.
func (b band[T]) transposeRows(d direction, lo, hi int) {
	column, block := b.first%b.stride, b.first/b.stride*b.stride*b.length
	for done, count := 0, len(b.packed)/b.length; done < count; column, block = 0, block+b.stride*b.length {
		width, packed := min(count-done, b.stride-column), b.packed[done*b.length:]
		for i := lo; i < hi; i++ {
			row := b.array[block+i*b.stride+column:][:width]
			if d == store {
				for j := range row {
					row[j] = packed[j*b.length+i]
				}
				continue
			}
			for j, element := range row {
				packed[j*b.length+i] = element
			}
		}
		done += width
	}
}
