package hostsort

import (
	"slices"

	"github.com/lanesort/lanesort/internal/workers"
)

var leafBytes = 256 << 10
var mostB = mostBuckets

// count chooses the buckets and works out where each chunk's part of each goes.
// It does nothing useful once the context is done.
func (l *level[W, V]) count() {
	if l.ctx.Err() != nil {
		return
	}
	bytes := max(l.src.bytes(), l.dst.bytes())
	l.buckets.fit(l.src.keys, l.order, min(max(bytes/leafBytes, 4*l.workers, 64), mostB))
	l.flags.mixed.Store(!l.buckets.few || len(l.src.values) > 0 || l.indexing())
	l.next = resized(l.next, l.chunks)
	l.run(countBuckets, l.chunks)

	at := 0
	for b := range l.buckets.count {
		l.starts[b] = at
		for chunk := range l.next {
			next := &l.next[chunk][b]
			*next, at = at, at+*next
		}
	}
	l.starts[l.buckets.count] = at
}

func (l *level[W, V]) countChunk(i int) {
	var room block[W]
	counts := &l.next[i]
	clear(counts[:l.buckets.count])
	for lo, hi := l.chunk(i); lo < hi && l.ctx.Err() == nil; lo += blockKeys {
		keys := l.src.keys[lo:min(lo+blockKeys, hi)]
		buckets := l.buckets.classify(&room, keys)
		tally(counts, buckets)
		if !l.flags.mixed.Load() && !matches(&l.buckets.values, buckets, keys) {
			l.flags.mixed.Store(true)
		}
	}
}

//go:noinline
func tally(counts *[maxBuckets]int, buckets []uint16) {
	for _, b := range buckets {
		counts[b%maxBuckets]++
	}
}

// matches reports whether each key has the bits of its bucket's value.
func matches[W comparable](values *[maxBuckets]W, buckets []uint16, keys []W) bool {
	keys = keys[:len(buckets)]
	for i, b := range buckets {
		if keys[i] != values[b%maxBuckets] {
			return false
		}
	}
	return true
}

// finishByFilling completes the sort if the counts alone describe the result,
// and reports whether it did.
func (l *level[W, V]) finishByFilling() bool {
	if l.ctx.Err() != nil || l.flags.mixed.Load() {
		return false
	}
	l.run(fillBuckets, l.chunks)
	return true
}

func (l *level[W, V]) fillChunk(i int) {
	keys := l.src.keys
	if l.endInDst {
		keys = l.dst.keys
	}
	lo, hi := l.chunk(i)
	after, _ := slices.BinarySearch(l.starts[:l.buckets.count+1], lo+1)
	for b := after - 1; lo < hi; b++ {
		end := min(hi, l.starts[b+1])
		fill(keys[lo:end], l.buckets.values[b])
		lo = end
	}
}

// scatter moves the rows of src to their buckets in dst. It only reads src, so
// after an error that is still whole.
func (l *level[W, V]) scatter() error {
	if l.ctx.Err() == nil {
		l.run(scatterRows, l.chunks)
	}
	return l.ctx.Err()
}

func (l *level[W, V]) scatterChunk(i int) {
	keys, values := workers.Take[writer[W]](l.pool, 0), workers.Take[writer[V]](l.pool, 0)
	starts, streamed := l.next[i][:l.buckets.count], len(l.src.keys) >= limits.streamed
	keys.Value.open(l.dst.keys, starts, streamed)
	values.Value.open(l.dst.values, starts, streamed)

	var room block[W]
	var indices [blockKeys]V
	for lo, hi := l.chunk(i); lo < hi && l.ctx.Err() == nil; lo += blockKeys {
		src := l.src.slice(lo, min(lo+blockKeys, hi))
		buckets := l.buckets.classify(&room, src.keys)
		keys.Value.write(buckets, src.keys)
		if l.indexing() {
			src.values = indices[:len(buckets)]
			countFrom(src.values, lo)
		}
		if len(src.values) > 0 {
			values.Value.write(buckets, src.values)
		}
	}
	keys.Value.close()
	values.Value.close()
	keys.Release()
	values.Release()
}
