package engine

import (
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// raggedTop is an OpTopK job with segments.
type raggedTop[K any, V value, M method[K, V]] struct {
	task[K, V, M]
	// starts holds where in the values the results of each segment start.
	starts []int
}

func (t task[K, V, M]) topOfSegments(e executor) error {
	if len(t.values) == 0 {
		return nil
	}
	segments := t.job.Layout.Segments
	starts := workers.Borrow[int](e.pool, len(segments))
	defer starts.Release()
	starts.Words[0] = 0
	for s := range len(segments) - 1 {
		if s%layout.MinShared == layout.MinShared-1 && e.ctx.Err() != nil {
			return e.ctx.Err()
		}
		starts.Words[s+1] = starts.Words[s] + min(t.job.K, segments[s+1]-segments[s])
	}
	return eachSlice(e, t.job, len(t.keys), t.values, raggedTop[K, V, M]{t, starts.Words})
}

// slices selects from each long segment, and sorts the short ones between them together.
func (t raggedTop[K, V, M]) slices(e executor, lo, hi int) error {
	segments := t.job.Layout.Segments
	for s := lo; s < hi; s++ {
		start, length := segments[s], segments[s+1]-segments[s]
		if length <= shortSlice {
			continue
		}
		if err := t.sortShort(e, lo, s); err != nil {
			return err
		}
		top := t.values[t.starts[s]:t.starts[s+1]]
		if err := t.top(e, batch[K, V]{keys: t.keys[start:][:length], values: top, count: 1, length: length}, len(top)); err != nil {
			return err
		}
		if err := addTo(e, top, V(start)); err != nil {
			return err
		}
		lo = s + 1
	}
	return t.sortShort(e, lo, hi)
}

func (t raggedTop[K, V, M]) sortShort(e executor, lo, hi int) error {
	offsets := t.job.Layout.Segments[lo : hi+1]
	keys := t.keys[offsets[0]:offsets[hi-lo]]
	if len(keys) == 0 {
		return nil
	}
	perm := workers.Borrow[V](e.pool, len(keys))
	defer perm.Release()
	if err := t.perm(e, batch[K, V]{keys: keys, values: perm.Words, count: hi - lo, offsets: offsets}); err != nil {
		return err
	}
	for s := lo; s < hi; s++ {
		copy(t.values[t.starts[s]:t.starts[s+1]], perm.Words[offsets[s-lo]-offsets[0]:])
	}
	return nil
}
