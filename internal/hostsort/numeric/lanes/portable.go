package lanes

import "github.com/lanesort/lanesort/internal/keybits"

// The Go twins of the assembly. They also take the inputs that are shorter than
// a vector, and 8- and 16-bit keys.

func boundsGo[W keybits.Word](keys []W, v View[W]) (lo, hi W) {
	lo = ^lo
	for _, key := range keys {
		rank := v.Rank(key)
		lo, hi = min(lo, rank), max(hi, rank)
	}
	return lo, hi
}

func runGo[W keybits.Word](keys []W, v View[W]) int {
	var previous W
	for i, key := range keys {
		rank := v.Rank(key)
		if rank < previous {
			return i
		}
		previous = rank
	}
	return len(keys)
}

func proxiesGo[W keybits.Word](dst []uint32, keys []W, v View[W], lo W, shift int) {
	dst = dst[:len(keys)]
	for i, key := range keys {
		dst[i] = uint32((v.Rank(key)-lo)>>(shift&63))<<positionBits | uint32(i)
	}
}

// partitionGo continues a partition that has sent l rows left and r right.
// Writing each row to both sides saves a branch that no predictor could learn.
func partitionGo[W keybits.Word, V Value](left, right, src *Rows[W, V], v View[W], pivot W, l, r int) int {
	keysLeft, keysRight, values := left.Keys, right.Keys, src.Values
	for _, key := range src.Keys[l+r:] {
		keysLeft[l], keysRight[r] = key, key
		if len(values) > 0 {
			value := values[l+r]
			left.Values[l], right.Values[r] = value, value
		}
		goesRight := bit(v.Rank(key) > pivot)
		l, r = l+1-goesRight, r+goesRight
	}
	return l
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// networkGo is Batcher's merge exchange (Knuth's Algorithm 5.2.2M), a network
// for any length.
func networkGo(dst, src []uint32, flip uint32) {
	dst = dst[:len(src)]
	for i, key := range src {
		dst[i] = key ^ flip
	}
	top := 1
	for 2*top < len(dst) {
		top *= 2
	}
	for p := top; p > 0; p /= 2 {
		for q, r, d := top, 0, p; d > 0; q, r, d = q/2, p, q-p {
			for i := r; i+d < len(dst); i += 1 + (i+1-r)&p {
				a, b := dst[i], dst[i+d]
				dst[i], dst[i+d] = min(a, b), max(a, b)
			}
		}
	}
	for i := range dst {
		dst[i] ^= flip
	}
}
