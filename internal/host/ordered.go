package host

import (
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// flags is what the workers of a level have found out about the keys.
type flags struct {
	// unsorted counts the blocks in which some key ranks below the one before it,
	// until they are more than fewBlocks.
	unsorted atomic.Int32
	// irreversible says that reversal would not sort the keys stably.
	irreversible atomic.Bool
	// mixed says that some bucket holds more than one bit pattern.
	mixed atomic.Bool
	// trending says that nearly all the probes go one way, or tie.
	trending bool
}

// probes is how many places are looked at before any worker is woken.
const probes = 32

// fewBlocks is the most blocks out of order in keys that only need mending.
const fewBlocks = 8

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
	rises, falls := trend(numeric.Viewed(room[:], probe[:], l.order))
	l.flags.trending = min(rises, falls) <= 2
	l.flags.irreversible.Store(rises > 0)
	if falls > 0 {
		l.flags.unsorted.Store(fewBlocks + 1)
	}
	if rises == 0 || falls == 0 {
		l.run(checkOrder, l.chunks)
	}
	switch {
	case l.ctx.Err() != nil:
		return false
	case l.flags.unsorted.Load() == 0:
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

func trend[W keybits.Word](words []W, view simd.View[W]) (rises, falls int) {
	for i := 1; i < len(words); i++ {
		a, b := view.OrderedBits(words[i-1]), view.OrderedBits(words[i])
		rises, falls = rises+simd.Bit(a < b), falls+simd.Bit(a > b)
	}
	return rises, falls
}

// betterAlone reports, after finishOrdered, whether package numeric would mend
// the keys on one thread sooner than the workers could split them.
func (l *level[W, V]) betterAlone() bool {
	const outrunsMending = 6 // workers
	if len(l.dst.keys) > 0 || len(l.src.values) > 0 || l.ctx.Err() != nil || !mayRunAlone(l.ctx, len(l.src.keys)) {
		return false
	}
	return l.flags.unsorted.Load() <= fewBlocks || l.flags.trending && l.workers < outrunsMending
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
// may still be reversed or nearly sorted. Ties survive reversal only if nothing tells
// them apart.
func (l *level[W, V]) checkKeys(room, keys []W, hasValues bool) bool {
	words, view := numeric.Viewed(room, keys, l.order)
	if l.flags.unsorted.Load() <= fewBlocks && simd.Run(words, view) < len(words) {
		l.flags.unsorted.Add(1)
	}
	if !l.flags.irreversible.Load() {
		reversible := simd.Run(words, view.Reversed()) == len(words)
		tiesDiffer := hasValues || view.Mask != ^W(0) || l.order.Kind == job.Float
		for i := 1; i < len(words) && reversible && tiesDiffer; i++ {
			reversible = (words[i-1]^words[i])&view.Mask != 0 || !hasValues && keys[i-1] == keys[i]
		}
		if !reversible {
			l.flags.irreversible.Store(true)
		}
	}
	return l.flags.unsorted.Load() <= fewBlocks || !l.flags.irreversible.Load()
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
