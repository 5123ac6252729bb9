package simd

import "github.com/lanesort/lanesort/internal/keybits"

// stretch is the most keys in one call of assembly, which the scheduler cannot
// interrupt and the garbage collector would wait for.
const stretch = 1 << 16

// Bounds returns the smallest and the largest rank among keys.
func Bounds[W keybits.Word](keys []W, v View[W]) (lo, hi W) {
	lo, hi = bounds(keys[:min(len(keys), stretch)], v)
	for i := stretch; i < len(keys); i += stretch {
		a, b := bounds(keys[i:min(len(keys), i+stretch)], v)
		lo, hi = min(lo, a), max(hi, b)
	}
	return lo, hi
}

// Run returns how many of the first keys are in order.
func Run[W keybits.Word](keys []W, v View[W]) int {
	for start := 0; ; start += stretch - 1 {
		end := start + run(keys[start:min(len(keys), start+stretch)], v)
		if end < start+stretch {
			return end
		}
	}
}

// Partition copies the rows of src that rank at most pivot to left and the rest
// to right, both in order, and returns how many went left. Each side is as long
// as src and may be overwritten all the way. One of them may be src.
func Partition[W keybits.Word, V Value](left, right, src Rows[W, V], v View[W], pivot W) int {
	if min(left.n, right.n) < src.n || left.HasValues() != src.HasValues() || right.HasValues() != src.HasValues() {
		panic("lanes: the sides of a partition do not match its input")
	}
	l, r := partitionVectors(left, right, src, v, pivot)
	return partitionGo(left, right, src, v, pivot, l, r)
}

// NetworkLimit returns the most keys that Network takes. Longer networks of
// 64-bit keys would lose to Proxies on AVX2, which has no 64-bit minimum.
func NetworkLimit[W keybits.Word]() int {
	switch {
	case active == Go || keybits.Width[W]() < 32:
		return 48
	case active == AVX2 && keybits.Width[W]() == 64:
		return 32
	}
	return MaxNetwork
}

// Network sorts up to NetworkLimit keys by key^flip, from src into dst, which may be src.
func Network[W keybits.Word](dst, src []W, flip W) { network(dst[:len(src)], src, flip) }

// FoldSigns inverts the magnitude of negative floats, so that all order as signed
// integers, and a second call undoes that. It reports whether it met a NaN or a
// negative zero, for which that order is not the whole truth.
func FoldSigns[W keybits.Word](keys []W) (tied bool) {
	for ; len(keys) > stretch; keys = keys[stretch:] {
		tied = foldSigns(keys[:stretch]) || tied
	}
	return foldSigns(keys) || tied
}

// Tally counts keys up to the first that is not in t, and returns how many it counted.
func Tally[W keybits.Word](t *Table, keys []W) int {
	for start := 0; ; start += stretch {
		block := keys[start:min(len(keys), start+stretch)]
		n := tallyUnrolled(t, block)
		if n += tallyGo(t, block[n:]); n < stretch {
			return start + n
		}
	}
}

// Proxies gives each of up to MaxNetwork keys a word that Network can sort in
// its place: (rank-lo)>>shift, which must fit ProxyBits, above a byte that holds
// the key's position and so keeps ties in order.
func Proxies[W keybits.Word](dst []uint32, keys []W, v View[W], lo W, shift int) {
	proxies(dst[:len(keys)], keys, v, lo, shift)
}

// Gather fills dst with the rows of src at the positions in proxies, which
// Proxies made from as many keys. If dst is src, it may overwrite spare.
func Gather[W keybits.Word, V Value](dst, src, spare Rows[W, V], proxies []uint32) {
	n := len(proxies)
	if dst, src = dst.Slice(0, n), src.Slice(0, n); gatherPairs(dst, src, proxies) {
		return
	}
	if dst.keys == src.keys {
		src = spare.Slice(0, n)
		Copy(src, dst)
	}
	gather(dst.Keys(), src.Keys(), proxies)
	if src.HasValues() {
		gather(dst.Values(), src.Values(), proxies)
	}
}

// Count adds to each counter the number of keys that have its digit.
func Count[W keybits.Word](counters []uint32, keys []W, d Digit) {
	counters = counters[:1<<d.Width]
	countGo(counters, keys[countUnrolled(counters, keys, d):], d)
}

// Scatter copies each row of src to the place in dst that its digit's counter
// names, and advances the counter. The places must lie within dst.
func Scatter[W keybits.Word, V Value](dst, src Rows[W, V], next []uint32, d Digit) {
	next = next[:1<<d.Width]
	done := scatterUnrolled(dst, src, next, d)
	if src = src.Slice(done, src.n-done); src.HasValues() {
		scatterPairsGo(dst.Keys(), src.Keys(), dst.Values(), src.Values(), next, d)
	} else {
		scatterKeysGo(dst.Keys(), src.Keys(), next, d)
	}
}
