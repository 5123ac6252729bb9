package host

import (
	"slices"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// A bucket of bucketBytes and its scratch fit the second-level cache.
// fewestBuckets evens out the work when buckets are smaller than that.
const bucketBytes, fewestBuckets = 256 << 10, 64

// count chooses the buckets and works out where each chunk's part of each goes.
// It does nothing useful once the context is done.
func (l *level[W, V]) count() {
	if l.ctx.Err() != nil {
		return
	}
	bytes := max(l.src.bytes(), l.dst.bytes())
	l.buckets.fit(l.src.keys, l.order, min(max(bytes/bucketBytes, chunksPerWorker*l.workers, fewestBuckets), mostBuckets))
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
		cells := l.buckets.cells(&room, keys)
		countCells(counts, &l.buckets.table, cells)
		if !l.flags.mixed.Load() && !matches(&l.buckets.values, &l.buckets.table, cells, keys) {
			l.flags.mixed.Store(true)
		}
	}
}

// countCells is not inlined, so that its variables stay in registers.
//
//go:noinline
func countCells(counts *[maxBuckets]int, t *table, cells []uint32) {
	for ; len(cells) >= 4; cells = cells[4:] {
		counts[t.bucket(cells[0])]++
		counts[t.bucket(cells[1])]++
		counts[t.bucket(cells[2])]++
		counts[t.bucket(cells[3])]++
	}
	for _, cell := range cells {
		counts[t.bucket(cell)]++
	}
}

// matches reports whether each key has the bits of its bucket's value.
func matches[W comparable](values *[maxBuckets]W, t *table, cells []uint32, keys []W) bool {
	keys = keys[:len(cells)]
	for i, cell := range cells {
		if keys[i] != values[t.bucket(cell)] {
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
		cells := l.buckets.cells(&room, src.keys)
		keys.Value.write(&l.buckets.table, cells, src.keys)
		if l.indexing() {
			src.values = indices[:len(cells)]
			layout.Iota(src.values, lo)
		}
		if len(src.values) > 0 {
			values.Value.write(&l.buckets.table, cells, src.values)
		}
	}
	keys.Value.close()
	values.Value.close()
	keys.Release()
	values.Release()
}
