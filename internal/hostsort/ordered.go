package hostsort

import (
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/hostsort/numeric"
	"github.com/lanesort/lanesort/internal/hostsort/numeric/lanes"
	"github.com/lanesort/lanesort/internal/keybits"
)

// flags is what the workers of a level have found out about the keys.
type flags struct {
	// unsorted says that some key ranks below the one before it.
	unsorted atomic.Bool
	// irreversible says that reversal would not sort the keys stably.
	irreversible atomic.Bool
	// mixed says that some bucket holds more than one bit pattern.
	mixed atomic.Bool
}

// probes is how many places are looked at before any worker is woken.
const probes = 32

// finishOrdered completes the sort if src is sorted or reversed, and reports
// whether it did.
func (l *level[W, V]) finishOrdered() bool {
	keys := l.src.keys
	l.flags = flags{}
	var probe, room [probes]W
	for i := range probe {
		lo, _ := share(len(keys)-1, probes-1, i)
		probe[i] = keys[lo]
	}
	if l.checkKeys(room[:], probe[:], false) {
		l.run(checkOrder, l.chunks)
	}
	switch {
	case l.ctx.Err() != nil:
		return false
	case !l.flags.unsorted.Load():
		if l.endInDst {
			l.run(copyToDst, l.chunks)
		}
	case l.flags.irreversible.Load():
		return false
	case l.endInDst:
		l.run(reverseToDst, l.chunks)
	default:
		l.run(reverseInPlace, l.chunks)
	}
	return true
}

func (l *level[W, V]) checkChunk(i int) {
	lo, hi := l.chunk(i)
	hi = min(hi+1, len(l.src.keys)) // blocks and chunks overlap by one key
	hasValues := len(l.src.values)+len(l.dst.values) > 0
	var room [blockKeys]W
	for lo < hi-1 && l.ctx.Err() == nil && l.checkKeys(room[:], l.src.keys[lo:min(lo+blockKeys, hi)], hasValues) {
		lo += blockKeys - 1
	}
}

// checkKeys compares the neighbours in a block, and reports whether the input
// may still be sorted or reversed. Ties survive reversal only if nothing tells
// them apart.
func (l *level[W, V]) checkKeys(room, keys []W, hasValues bool) bool {
	words, view := numeric.Viewed(room, keys, l.order)
	if !l.flags.unsorted.Load() && lanes.Run(words, view) < len(words) {
		l.flags.unsorted.Store(true)
	}
	if !l.flags.irreversible.Load() {
		reversible := lanes.Run(words, view.Reversed()) == len(words)
		tiesDiffer := hasValues || view.Mask != ^W(0) || l.order.Kind == keybits.Float
		for i := 1; i < len(words) && reversible && tiesDiffer; i++ {
			reversible = (words[i-1]^words[i])&view.Mask != 0 || !hasValues && keys[i-1] == keys[i]
		}
		if !reversible {
			l.flags.irreversible.Store(true)
		}
	}
	return !l.flags.unsorted.Load() || !l.flags.irreversible.Load()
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
