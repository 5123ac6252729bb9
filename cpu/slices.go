package cpu

import (
	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

func (t *task[W, V]) sortContiguous(c crew, lo, hi int) error {
	for s := lo; s < hi; s++ {
		slice := t.slice(s)
		start, end := slice.Start, slice.Start+slice.Len
		if err := sortPairs(c, t.keys[start:end], part(t.values, start, end), t.order); err != nil {
			return err
		}
	}
	return nil
}

func (t *task[W, V]) permContiguous(c crew, lo, hi, longest int) error {
	if !c.alone() {
		return t.permShared(c, t.slice(lo))
	}
	spare := workers.Borrow[W](c.pool, longest)
	defer spare.Release()
	for s := lo; s < hi; s++ {
		slice := t.slice(s)
		keys, perm := spare.Words[:slice.Len], t.values[slice.Start:][:slice.Len]
		copy(keys, t.keys[slice.Start:])
		layout.Iota(perm, layout.FirstIndex(t.layout, slice))
		if err := sortPairs(c, keys, perm, t.order); err != nil {
			return err
		}
	}
	return nil
}

func (t *task[W, V]) permShared(c crew, slice layout.Slice) error {
	perm, first := t.values[slice.Start:][:slice.Len], V(layout.FirstIndex(t.layout, slice))
	if err := host.Perm(c.ctx, c.pool, t.keys[slice.Start:][:slice.Len], perm, t.order); err != nil || first == 0 {
		return err
	}
	return c.forRange(len(perm), layout.BatchKeys, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			perm[i] += first
		}
	})
}

// sortStrided sorts slices along an inner axis, or finds their permutations, by
// way of contiguous copies.
func (t *task[W, V]) sortStrided(c crew, lo, hi int) error {
	length, stride := t.layout.Length, t.layout.Stride
	widest := min(layout.Neighbours, hi-lo, stride)
	keys := workers.Borrow[W](c.pool, widest*length)
	defer keys.Release()
	values := workers.Borrow[V](c.pool, min(widest*length, len(t.values)))
	defer values.Release()

	isPerm := t.job.Op == job.OpPerm
	for s := lo; s < hi; {
		b := band{t.slice(s), min(widest, hi-s, stride-s%stride)}
		transpose(c, b, t.keys, keys.Words, load)
		if !isPerm {
			transpose(c, b, t.values, values.Words, load)
		}
		for at := 0; at < b.width*length; at += length {
			payload := part(values.Words, at, at+length)
			if isPerm {
				layout.Iota(payload, 0)
			}
			if err := sortPairs(c, keys.Words[at:at+length], payload, t.order); err != nil {
				return err
			}
		}
		if !isPerm {
			transpose(c, b, t.keys, keys.Words, store)
		}
		transpose(c, b, t.values, values.Words, store)
		s += b.width
	}
	return nil
}

// A band is width strided slices that lie side by side, from the first on.
type band struct {
	first layout.Slice
	width int
}

type direction bool

const (
	load  direction = false
	store direction = true
)

// transpose moves a band of array, if there is one, to or from packed, where
// its slices lie end to end.
func transpose[W keybits.Word](c crew, b band, array, packed []W, d direction) {
	switch {
	case len(array) == 0:
	case c.alone():
		transposeRows(b, array, packed, d, 0, b.first.Len)
	default:
		c.finish(b.first.Len, func(lo, hi int) { transposeRows(b, array, packed, d, lo, hi) })
	}
}

func transposeRows[W keybits.Word](b band, array, packed []W, d direction, lo, hi int) {
	for i := lo; i < hi; i++ {
		row := array[b.first.At(i):][:b.width]
		if d == store {
			for j := range row {
				row[j] = packed[j*b.first.Len+i]
			}
			continue
		}
		for j, word := range row {
			packed[j*b.first.Len+i] = word
		}
	}
}
