package cpu

import (
	"math"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

const (
	// Selection pays while a slice is this many times longer than k.
	selectRatio = 8
	// A selector gathers at least this many candidates between sorts.
	minCandidates = 32
	// longestScan bounds a worker's piece of a shared slice, so that it sees a
	// cancellation in time.
	longestScan = 1 << 22
)

func (t *task[W, V]) topSlices(c crew, lo, hi int) error {
	k, length := t.job.K, t.layout.Indices(len(t.keys))
	room := candidateRoom(k)
	piece := length
	if !c.alone() {
		piece = max(min(workers.Pieces(length, c.workers()), longestScan), selectRatio*min(k, length/selectRatio))
	}
	switch {
	case length/selectRatio < k || length <= room:
		room = length
	case !c.alone():
		room = workers.Pieces(length, piece) * k
	}
	best := borrowCandidates[W, V](c.pool, room)
	defer best.release()

	for s := lo; s < hi; s++ {
		slice := t.slice(s)
		var err error
		switch {
		case room == length:
			transpose(c, band{slice, 1}, t.keys, best.keys.Words, load)
			layout.Iota(best.indices.Words, 0)
			err = sortPairs(c, best.keys.Words, best.indices.Words, t.order)
		case c.alone():
			t.selector(c, best).top(slice)
		default:
			err = t.topShared(c, slice, piece, best)
		}
		if err != nil {
			return err
		}
		transpose(c, band{layout.TopSlice(t.layout, s, k), 1}, t.values, best.indices.Words, store)
	}
	return nil
}

// topShared selects from each piece of a slice, and sorts the winners in best.
func (t task[W, V]) topShared(c crew, slice layout.Slice, piece int, best candidates[W, V]) error {
	k := t.job.K
	err := c.forRange(slice.Len, piece, func(lo, hi int) {
		one := c.one(candidateRoom(k))
		defer one.dismiss()
		local := borrowCandidates[W, V](c.pool, candidateRoom(k))
		defer local.release()
		t.selector(one, local).top(layout.Slice{Start: slice.At(lo), Len: hi - lo, Stride: slice.Stride})
		for i := range min(k, hi-lo) {
			best.keys.Words[lo/piece*k+i] = local.keys.Words[i]
			best.indices.Words[lo/piece*k+i] = local.indices.Words[i] + V(lo)
		}
	})
	if err != nil {
		return err
	}
	winners := slice.Len/piece*k + min(k, slice.Len%piece)
	return sortPairs(c, best.keys.Words[:winners], best.indices.Words[:winners], t.order)
}

// candidates are keys that may be among the first k, and their positions.
type candidates[W keybits.Word, V numeric.Value] struct {
	keys    workers.Buffer[W]
	indices workers.Buffer[V]
}

func candidateRoom(k int) int { return k + max(k, minCandidates) }

func borrowCandidates[W keybits.Word, V numeric.Value](pool *workers.Pool, n int) candidates[W, V] {
	return candidates[W, V]{workers.Borrow[W](pool, n), workers.Borrow[V](pool, n)}
}

func (c candidates[W, V]) release() {
	c.keys.Release()
	c.indices.Release()
}

// A selector finds the first k keys of a slice in one pass on one goroutine. It
// collects keys that beat a bar. When it runs out of room it sorts them, keeps
// k, and the last of those becomes the bar.
type selector[W keybits.Word, V numeric.Value] struct {
	crew  crew
	all   []W
	order keybits.Order
	k     int

	keys    []W
	indices []V
}

func (t *task[W, V]) selector(one crew, room candidates[W, V]) selector[W, V] {
	return selector[W, V]{one, t.keys, t.order, t.job.K, room.keys.Words, room.indices.Words}
}

// A bar is what a key must beat to be a candidate.
type bar[W keybits.Word] struct {
	set      bool
	key      W
	tiesPass int // how many more keys may pass by equalling key
}

// top leaves the first k keys of slice, in order, at the start of s.keys.
func (s selector[W, V]) top(slice layout.Slice) {
	// The k-th of a sample cannot come before the k-th of all. Starting from it
	// spares input that keeps improving, such as a time series, from passing whole.
	var start bar[W]
	if gap := int(math.Sqrt(float64(slice.Len / s.k))); gap >= selectRatio {
		s.scan(layout.Slice{Start: slice.Start, Len: slice.Len / gap, Stride: slice.Stride * gap}, start)
		start = bar[W]{true, s.keys[s.k-1], s.k}
	}
	s.scan(slice, start)
}

func (s selector[W, V]) scan(slice layout.Slice, b bar[W]) {
	keys := s.all[slice.Start : slice.At(slice.Len-1)+1]
	barRank, count := keybits.OrderedBits(s.order, b.key), 0
	for at := 0; at < len(keys); at += slice.Stride {
		if b.set {
			if at = nextContender(keys, at, slice.Stride, b, s.order); at >= len(keys) {
				break
			}
			switch rank := keybits.OrderedBits(s.order, keys[at]); {
			case rank == barRank && b.tiesPass > 0:
				b.tiesPass--
			case rank >= barRank:
				continue
			}
		}
		s.keys[count], s.indices[count] = keys[at], V(at/slice.Stride)
		if count++; count == len(s.keys) {
			_ = sortPairs(s.crew, s.keys, s.indices, s.order) // a lone worker does not fail
			b, count = bar[W]{set: true, key: s.keys[s.k-1]}, s.k
			barRank = keybits.OrderedBits(s.order, b.key)
		}
	}
	_ = sortPairs(s.crew, s.keys[:count], s.indices[:count], s.order)
}

// nextContender skips keys that plainly fail b, with the processor's own
// comparison. It stops at every NaN.
func nextContender[W keybits.Word](keys []W, at, stride int, b bar[W], o keybits.Order) int {
	switch {
	case o.Kind == job.Float && keybits.Width[W]() == 32:
		return skipFloats[float32](keys, at, stride, b, o.Descending)
	case o.Kind == job.Float:
		return skipFloats[float64](keys, at, stride, b, o.Descending)
	}
	// An integer's rank is its compared bits, some of them flipped.
	flip := keybits.OrderedBits(o, W(0)) << o.SkipLow
	mask := keybits.OrderedBits(o, ^W(0))<<o.SkipLow ^ flip
	limit := b.key&mask ^ flip
	if b.tiesPass > 0 {
		if limit++; limit == 0 {
			return at
		}
	}
	for uint(at) < uint(len(keys)) && keys[at]&mask^flip >= limit {
		at += stride
	}
	return at
}

func skipFloats[F float32 | float64, W keybits.Word](words []W, at, stride int, b bar[W], descending bool) int {
	keys := unsafe.Slice((*F)(unsafe.Pointer(&words[0])), len(words))
	limit := *(*F)(unsafe.Pointer(&b.key))
	switch {
	case descending && b.tiesPass > 0:
		for uint(at) < uint(len(keys)) && keys[at] < limit {
			at += stride
		}
	case descending:
		for uint(at) < uint(len(keys)) && keys[at] <= limit {
			at += stride
		}
	case b.tiesPass > 0:
		for uint(at) < uint(len(keys)) && keys[at] > limit {
			at += stride
		}
	default:
		for uint(at) < uint(len(keys)) && keys[at] >= limit {
			at += stride
		}
	}
	return at
}
