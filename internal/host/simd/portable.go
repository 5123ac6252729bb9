package simd

import "github.com/lanesort/lanesort/internal/keybits"

// The Go twins of the assembly that do not stand beside their callers. Twins also take the inputs that are shorter than
// a vector, 8-bit keys, and the networks and partitions of 16-bit keys.

func boundsGo[W keybits.Word](keys []W, v View[W]) (lo, hi W) {
	lo = ^lo
	for _, key := range keys {
		ordered := v.OrderedBits(key)
		lo, hi = min(lo, ordered), max(hi, ordered)
	}
	return lo, hi
}

func runGo[W keybits.Word](keys []W, v View[W]) int {
	rest := keys
	for len(rest) > 4 {
		a, b, c, d, e := v.OrderedBits(rest[0]), v.OrderedBits(rest[1]), v.OrderedBits(rest[2]), v.OrderedBits(rest[3]), v.OrderedBits(rest[4])
		if a > b || b > c || c > d || d > e {
			break
		}
		rest = rest[4:]
	}
	for len(rest) > 1 && v.OrderedBits(rest[0]) <= v.OrderedBits(rest[1]) {
		rest = rest[1:]
	}
	return min(len(keys)-len(rest)+1, len(keys))
}

// partitionGo writes each row to both sides, which saves a branch that no predictor could learn.
func partitionGo[V Value, W keybits.Word](left, right, src Rows[W], v View[W], pivot W) int {
	l, r := 0, 0
	keys, keysLeft, keysRight := src.Keys(), left.Keys(), right.Keys()
	if !src.HasValues() {
		for _, key := range keys {
			keysLeft[l], keysRight[r] = key, key
			goesRight := Bit(v.OrderedBits(key) > pivot)
			l, r = l+1-goesRight, r+goesRight
		}
		return l
	}
	values, valuesLeft, valuesRight := Values[V](src), Values[V](left), Values[V](right)
	for i, key := range keys {
		keysLeft[l], keysRight[r], valuesLeft[l], valuesRight[r] = key, key, values[i], values[i]
		goesRight := Bit(v.OrderedBits(key) > pivot)
		l, r = l+1-goesRight, r+goesRight
	}
	return l
}

// Bit returns 1 or 0, and compiles without a branch.
func Bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// networkGo is Batcher's merge exchange (Knuth's Algorithm 5.2.2M), a network
// for any length.
func networkGo[W keybits.Word](dst, src []W, flip W) {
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

// The next two loops take four keys at a time, which makes them twice as fast.

//go:noinline
func countGo[W keybits.Word](c []uint32, keys []W, d Digit) {
	shift, mask := d.Shift&63, uint64(len(c)-1)
	_ = c[mask]
	for ; len(keys) > 4; keys = keys[4:] {
		i, j, k, l := uint64(keys[0])>>shift&mask, uint64(keys[1])>>shift&mask, uint64(keys[2])>>shift&mask, uint64(keys[3])>>shift&mask
		c[i]++
		c[j]++
		c[k]++
		c[l]++
	}
	for _, key := range keys {
		c[uint64(key)>>shift&mask]++
	}
}

//go:noinline
func scatterKeysGo[W keybits.Word](dst, src []W, next []uint32, d Digit) {
	shift, mask := d.Shift&63, uint64(len(next)-1)
	_ = next[mask]
	claim := func(key W) uint32 {
		c := &next[uint64(key)>>shift&mask]
		place := *c
		*c = place + 1
		return place
	}
	for ; len(src) > 4; src = src[4:] {
		i, j, k, l := claim(src[0]), claim(src[1]), claim(src[2]), claim(src[3])
		dst[i], dst[j], dst[k], dst[l] = src[0], src[1], src[2], src[3]
	}
	for _, key := range src {
		dst[claim(key)] = key
	}
}

//go:noinline
func scatterPairsGo[W keybits.Word, V Value](dst, src []W, dstValues, values []V, next []uint32, d Digit) {
	shift, mask := d.Shift&63, uint64(len(next)-1)
	values, dstValues = values[:len(src)], dstValues[:len(dst)]
	for i, key := range src {
		c := &next[uint64(key)>>shift&mask]
		place := *c
		*c = place + 1
		dst[place], dstValues[place] = key, values[i]
	}
}
