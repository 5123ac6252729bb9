package simd

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/keybits"
)

// Bounds returns the least and the greatest ordered bits among keys.
func Bounds[W keybits.Word](keys []W, v View[W]) (lo, hi W) {
	if a := assembly[W](len(keys)); a != nil {
		return a.bounds(first(keys), len(keys), v.Mask, v.Flip)
	}
	return boundsGo(keys, v)
}

// Run returns how many of the first keys are in order.
func Run[W keybits.Word](keys []W, v View[W]) int {
	if a := assembly[W](len(keys) - 1); a != nil {
		return a.run(first(keys), len(keys), v.Mask, v.Flip)
	}
	return runGo(keys, v)
}

// Partition copies the rows of src whose ordered bits are at most pivot to left and
// the rest to right, both in order, and returns how many went left. Each side is as
// long as src and may be overwritten all the way. One of them may be src, or start before it.
func Partition[W keybits.Word](left, right, src Rows[W], v View[W], pivot W) int {
	if min(left.n, right.n) < src.n || left.valueBytes != src.valueBytes || right.valueBytes != src.valueBytes {
		panic("simd: the sides of a partition do not match its input")
	}
	switch a := wideAssembly[W](src.n); {
	case a != nil:
		return a.partition[src.shape()](lend(src.keys), lend(left.keys), lend(right.keys),
			lend(src.values), lend(left.values), lend(right.values), src.n, v.Mask, v.Flip, pivot)
	case src.valueBytes == 8:
		return partitionGo[uint64](left, right, src, v, pivot)
	}
	return partitionGo[uint32](left, right, src, v, pivot)
}

// NetworkLimit returns the most keys that Network takes. Longer networks of
// 64-bit keys would lose to Proxies on AVX2, which has no 64-bit minimum, and so would those of 16-bit keys in Go.
func NetworkLimit[W keybits.Word]() int {
	switch {
	case active != Go && keybits.Width[W]() == 16:
		return 2*step - 1
	case !Vectorized[W]():
		return 48
	case active == AVX2 && keybits.Width[W]() == 64:
		return 32
	case active == AVX512 && keybits.Width[W]() == 32:
		return 512
	}
	return 256
}

// Network sorts up to NetworkLimit keys by key^flip, from src into dst, which may be src.
func Network[W keybits.Word](dst, src []W, flip W) {
	n := len(src)
	if a := wideAssembly[W](n); a != nil {
		a.network[bits.Len(uint(max(n, 64*step/keybits.Width[W]())-1))](first(dst[:n]), first(src), n, flip)
		return
	}
	networkGo(dst, src, flip)
}

// Count adds to each counter the number of keys that have its digit.
func Count[W keybits.Word](counters []uint32, keys []W, d Digit) {
	counters, done := counters[:1<<d.Width], 0
	if a := assembly[W](len(keys)); a != nil {
		done = len(keys) &^ (step - 1)
		a.count(first(counters), first(keys), done, d.field())
	}
	countGo(counters, keys[done:], d)
}

// Scatter copies each row of src to the place in dst that its digit's counter
// names, and advances the counter. The places must lie within dst.
func Scatter[W keybits.Word](dst, src Rows[W], next []uint32, d Digit) {
	next = next[:1<<d.Width]
	if a := assembly[W](src.n); a != nil {
		done := src.n &^ (step - 1)
		a.scatter[src.shape()](first(next), lend(src.keys), lend(dst.keys), lend(src.values), lend(dst.values), done, d.field())
		src = src.Slice(done, src.n-done)
	}
	switch src.valueBytes {
	case 0:
		scatterKeysGo(dst.Keys(), src.Keys(), next, d)
	case 4:
		scatterPairsGo(dst.Keys(), src.Keys(), Values[uint32](dst), Values[uint32](src), next, d)
	default:
		scatterPairsGo(dst.Keys(), src.Keys(), Values[uint64](dst), Values[uint64](src), next, d)
	}
}
