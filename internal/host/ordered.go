package host

import (
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/simd"
)

// flags is what the workers of a level have found out about the keys.
type flags struct {
	trend numeric.Trend
	// breaks counts the blocks that do not follow the trend, until they are more than fewBlocks.
	breaks atomic.Int32
	// mixed says that some bucket holds more than one bit pattern.
	mixed atomic.Bool
}

// fewBlocks is the most blocks out of order in keys that have only a few outliers.
const fewBlocks = 8

// finishOrdered completes the sort if src is sorted or reversed, and reports
// whether it did.
func (l *level[W, V]) finishOrdered() bool {
	l.flags = flags{}
	o := numeric.OrderingOf[W](&l.order)
	if l.flags.trend = o.Trend(l.src.keys); l.flags.trend == numeric.Mixed {
		return false
	}
	l.run(checkOrder, l.chunks)
	switch {
	case l.ctx.Err() != nil:
		return false
	case l.flags.breaks.Load() > 0:
		return false
	case l.flags.trend == numeric.Rising:
		if l.endInDst {
			l.run(copyToDst, l.chunks)
		}
	case l.endInDst:
		l.run(reverseToDst, l.chunks)
	default:
		l.run(reverseInPlace, l.chunks)
	}
	return true
}

// betterAlone reports, after finishOrdered, whether package numeric would move
// the outliers on one thread sooner than the workers could split them.
func (l *level[W, V]) betterAlone() bool {
	const outrunsOutliers = 6 // workers
	if len(l.dst.keys) > 0 || len(l.src.values) > 0 || l.ctx.Err() != nil || !mayRunAlone(l.ctx, len(l.src.keys)) {
		return false
	}
	return l.flags.trend == numeric.Rising && l.flags.breaks.Load() <= fewBlocks || l.flags.trend != numeric.Mixed && l.workers < outrunsOutliers
}

func (l *level[W, V]) checkChunk(i int) {
	lo, hi := l.chunk(i)
	hi = min(hi+1, len(l.src.keys)) // blocks and chunks overlap by one key
	o := numeric.OrderingOf[W](&l.order)
	hasValues := len(l.src.values)+len(l.dst.values) > 0
	falling := l.flags.trend == numeric.Falling
	if falling {
		o = o.Reversed()
	}
	for ; lo < hi-1 && l.ctx.Err() == nil && l.flags.breaks.Load() <= fewBlocks; lo += blockKeys - 1 {
		keys := l.src.keys[lo:min(lo+blockKeys, hi)]
		follows := o.Run(keys) == len(keys)
		if falling && (hasValues || !o.TiesAreIdentical(simd.KeysOnly(keys))) {
			// Ties survive reversal only if nothing tells them apart.
			for i := 1; i < len(keys) && follows; i++ {
				follows = o.Bits(keys[i-1]) != o.Bits(keys[i]) || !hasValues && keys[i-1] == keys[i]
			}
		}
		if !follows {
			l.flags.breaks.Add(1)
		}
	}
}

func (l *level[W, V]) swapChunk(i int) {
	lo, hi := share(len(l.src.keys)/2, l.chunks, i)
	swapWithMirror(l.src.keys, lo, hi)
	if len(l.src.values) > 0 {
		swapWithMirror(l.src.values, lo, hi)
	}
}

func swapWithMirror[T any](x []T, lo, hi int) {
	for i, j := lo, len(x)-1-lo; i < hi; i, j = i+1, j-1 {
		x[i], x[j] = x[j], x[i]
	}
}

func (l *level[W, V]) reverseChunk(i int) {
	lo, hi := l.chunk(i)
	if l.indexing() {
		for i := lo; i < hi; i++ {
			l.dst.values[i] = V(len(l.src.keys) - 1 - i)
		}
		return
	}
	copyFromMirror(l.dst.keys, l.src.keys, lo, hi)
	if len(l.src.values) > 0 {
		copyFromMirror(l.dst.values, l.src.values, lo, hi)
	}
}

func copyFromMirror[T any](dst, src []T, lo, hi int) {
	for i := lo; i < hi; i++ {
		dst[i] = src[len(src)-1-i]
	}
}
