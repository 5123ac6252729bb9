package lanes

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
func Partition[W keybits.Word, V Value](left, right, src *Rows[W, V], v View[W], pivot W) int {
	n := len(src.Keys)
	if min(len(left.Keys), len(right.Keys)) < n || len(src.Values) > 0 && min(len(left.Values), len(right.Values), len(src.Values)) < n {
		panic("lanes: a side of a partition is too short")
	}
	l, r := partitionVectors(left, right, src, v, pivot)
	return partitionGo(left, right, src, v, pivot, l, r)
}

// Network sorts up to MaxNetwork keys by key^flip, from src into dst, which may be src.
func Network(dst, src []uint32, flip uint32) { network(dst[:len(src)], src, flip) }

// Proxies gives each of up to MaxNetwork keys a word that Network can sort in
// its place: (rank-lo)>>shift, which must fit ProxyBits, above a byte that holds
// the key's position and so keeps ties in order.
func Proxies[W keybits.Word](dst *[MaxNetwork]uint32, keys []W, v View[W], lo W, shift int) {
	proxies(dst[:len(keys)], keys, v, lo, shift)
}

// Gather fills dst with the words of src at the positions that proxies hold.
func Gather[W keybits.Word](dst, src []W, proxies []uint32) {
	dst = dst[:len(proxies)]
	for i, proxy := range proxies {
		dst[i] = src[uint8(proxy)]
	}
}
