package host

import (
	"context"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// A level is one split of rows into buckets, and the sorting of those buckets.
// A bucket too large for one worker gets a level of its own. Its keys share at
// least coarseBits more bits, which bounds the depth.
//
// Levels are reused and their phases are named by value, not by closure, so
// that a sort allocates nothing.
type level[W keybits.Word, V numeric.Value] struct {
	task[W, V]
	buckets classifier[W]
	// starts holds where each bucket starts in dst, and then the length.
	starts [maxBuckets + 1]int
	// next holds, for each chunk of src, its count of each bucket, and later
	// where its part of that bucket goes.
	next [][maxBuckets]int
	// leaves lists the buckets that go to one worker each.
	leaves []uint16
	flags  flags

	item *workers.Item[level[W, V]]
	step func(int) // runPhase, bound once
}

// task is the part of a level that refers to one call.
type task[W keybits.Word, V numeric.Value] struct {
	ctx   context.Context
	pool  *workers.Pool
	order keybits.Order
	// The split moves src to dst. Without values in src, dst gets indices.
	src, dst rows[W, V]
	// endInDst says that the sorted rows belong in dst, and not back in src.
	endInDst bool
	workers  int
	chunks   int
	phase    phase
}

type phase uint8

const (
	checkOrder phase = iota
	reverseInPlace
	reverseToDst
	copyToDst
	countBuckets
	fillBuckets
	scatterRows
	sortLeaves
)

// chunksPerWorker lets the other workers make up for one that is held up.
const chunksPerWorker = 4

func newLevel[W keybits.Word, V numeric.Value](ctx context.Context, pool *workers.Pool, o keybits.Order, src, dst rows[W, V]) *level[W, V] {
	item := workers.Take[level[W, V]](pool, 0)
	l := &item.Value
	if l.step == nil {
		l.item, l.step, l.leaves = item, l.runPhase, make([]uint16, 0, maxBuckets)
	}
	l.task = task[W, V]{ctx: ctx, pool: pool, order: o, src: src, dst: dst}
	l.workers = max(1, min(pool.Workers(), len(src.keys)/limits.grain))
	l.chunks = max(1, min(l.workers*chunksPerWorker, len(src.keys)/limits.grain))
	return l
}

func (l *level[W, V]) release() {
	l.task = task[W, V]{}
	l.item.Release()
}

// sort sorts src. It borrows a dst if it needs one and has none.
func (l *level[W, V]) sort() error {
	if l.finishOrdered() {
		return nil
	}
	if l.betterAlone() {
		l.src.sort(l.pool, l.order)
		return nil
	}
	l.count()
	if l.finishByFilling() {
		return nil
	}
	if len(l.dst.keys) == 0 && l.ctx.Err() == nil {
		keys := workers.Borrow[W](l.pool, len(l.src.keys))
		defer keys.Release()
		values := workers.Borrow[V](l.pool, len(l.src.values))
		defer values.Release()
		l.dst = rows[W, V]{keys.Words, values.Words}
	}
	if err := l.scatter(); err != nil {
		if l.endInDst {
			l.run(copyToDst, l.chunks)
		}
		return err
	}
	return l.sortBuckets()
}

// perm sorts src's keys, and their indices, into dst. It only reads src.
func (l *level[W, V]) perm() error {
	l.endInDst = true
	if l.finishOrdered() {
		return nil
	}
	l.count()
	if err := l.scatter(); err != nil {
		l.run(copyToDst, l.chunks)
		return err
	}
	return l.sortBuckets()
}

// indexing reports whether the level belongs to perm.
func (l *level[W, V]) indexing() bool { return len(l.src.values) < len(l.dst.values) }

// run carries out n steps of a phase. It takes every step even after
// cancellation, because rows that have left their place must be brought back;
// the steps that can stop early watch the context themselves.
func (l *level[W, V]) run(p phase, n int) {
	l.phase = p
	l.pool.All(n, l.step)
}

func (l *level[W, V]) runPhase(i int) {
	switch l.phase {
	case checkOrder:
		l.checkChunk(i)
	case reverseInPlace:
		l.swapChunk(i)
	case reverseToDst:
		l.reverseChunk(i)
	case copyToDst:
		l.copyChunk(i)
	case countBuckets:
		l.countChunk(i)
	case fillBuckets:
		l.fillChunk(i)
	case scatterRows:
		l.scatterChunk(i)
	case sortLeaves:
		l.sortLeaf(int(l.leaves[i]))
	}
}

// share returns the bounds of part i, when n things are cut into equal parts.
func share(n, parts, i int) (lo, hi int) {
	size, extra := n/parts, n%parts
	return i*size + min(i, extra), (i+1)*size + min(i+1, extra)
}

func (l *level[W, V]) chunk(i int) (lo, hi int) { return share(len(l.src.keys), l.chunks, i) }

func (l *level[W, V]) copyChunk(i int) {
	lo, hi := l.chunk(i)
	if l.indexing() {
		layout.Iota(l.dst.values[lo:hi], lo)
	} else {
		l.dst.slice(lo, hi).copyFrom(l.src.slice(lo, hi))
	}
}

// sortBuckets sorts every bucket of dst into the place where it belongs.
func (l *level[W, V]) sortBuckets() error {
	fairShare := len(l.src.keys) / l.workers
	largest := min(max(fairShare, limits.shared), limits.leaf)
	l.leaves = l.leaves[:0]
	heavy := 0
	for b := range l.buckets.count {
		lo, hi := l.starts[b], l.starts[b+1]
		switch {
		case hi-lo > largest:
			l.sortShared(lo, hi)
		case hi > lo:
			l.leaves = append(l.leaves, uint16(b))
			// Heavy leaves go first, so that none is left to run alone at the end.
			if last := len(l.leaves) - 1; hi-lo > fairShare/8 {
				l.leaves[heavy], l.leaves[last] = l.leaves[last], l.leaves[heavy]
				heavy++
			}
		}
	}
	l.run(sortLeaves, len(l.leaves))
	return l.ctx.Err()
}

// sortShared sorts one bucket on all workers. Its only error is the context's,
// which sortBuckets reports.
func (l *level[W, V]) sortShared(lo, hi int) {
	var spare rows[W, V]
	if !l.indexing() {
		spare = l.src.slice(lo, hi)
	}
	inner := newLevel(l.ctx, l.pool, l.order, l.dst.slice(lo, hi), spare)
	defer inner.release()
	inner.endInDst = !l.endInDst
	_ = inner.sort()
}

func (l *level[W, V]) sortLeaf(b int) {
	lo, hi := l.starts[b], l.starts[b+1]
	bucket, spare := l.dst.slice(lo, hi), l.src.slice(lo, hi)
	switch {
	case l.ctx.Err() != nil:
		if !l.endInDst {
			spare.copyFrom(bucket)
		}
	case l.indexing():
		bucket.sort(l.pool, l.order)
	case l.endInDst:
		spare.copyFrom(bucket)
		bucket.sortFrom(spare, l.order)
	default:
		spare.sortFrom(bucket, l.order)
	}
}
