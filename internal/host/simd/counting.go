package simd

import "github.com/lanesort/lanesort/internal/keybits"

// Histogram adds each key to counts[key^flip - lo], which must exist.
func Histogram[W keybits.Word](counts []uint32, keys []W, flip, lo W) {
	if a := assembly[W](len(keys)); a != nil {
		done := len(keys) &^ (step - 1)
		a.histogram(first(counts), first(keys), done, flip, lo)
		keys = keys[done:]
	}
	for ; len(keys) > 4; keys = keys[4:] {
		i, j, k, l := keys[0]^flip-lo, keys[1]^flip-lo, keys[2]^flip-lo, keys[3]^flip-lo
		counts[i]++
		counts[j]++
		counts[k]++
		counts[l]++
	}
	for _, key := range keys {
		counts[key^flip-lo]++
	}
}

// Place copies the value of each row of src to the row of dst that next[key^flip - lo] names,
// and advances that. The rows have values, and the counters and places must exist.
func Place[W keybits.Word](dst, src Rows[W], next []uint32, flip, lo W) {
	done := 0
	if a := assembly[W](src.n); a != nil {
		done = src.n &^ (step - 1)
		a.place[src.shape()](first(next), lend(src.keys), lend(src.values), lend(dst.values), done, flip, lo)
	}
	to, from, size := dst.valueMemory(), src.valueMemory(), src.valueBytes
	for i, keys := done, src.Keys(); i < len(keys); i++ {
		counter := &next[keys[i]^flip-lo]
		copy(to[int(*counter)*size:], from[i*size:][:size])
		*counter++
	}
}

// Fill undoes Histogram: it writes counts[i] copies of (lo+i)^flip, until dst is full or the
// counts end. It returns how many counts it has used up, and how many keys it has written.
// A count that it has begun is left with the remainder. It may overwrite all of dst.
func Fill[W keybits.Word](dst []W, counts []uint32, flip, lo W) (used, written int) {
	if a := assembly[W](len(dst)); a != nil && len(counts) > 0 {
		used, written = a.fill(first(dst), len(dst), first(counts), len(counts), lo, flip)
	}
	for ; used < len(counts); used++ {
		key, n, rest := (lo+W(used))^flip, int(counts[used]), dst[written:]
		switch {
		case n <= 4 && len(rest) >= 4: // a loop would be mispredicted
			rest[0], rest[1], rest[2], rest[3] = key, key, key, key
		case n <= len(rest):
			Repeat(rest[:n], key)
		default:
			Repeat(rest, key)
			counts[used] -= uint32(len(rest))
			return used, len(dst)
		}
		written += n
	}
	return used, written
}

// Repeat sets every element of dst to value.
func Repeat[T any](dst []T, value T) {
	const byHand = 32 // below this, a call of copy costs more than it saves
	for i := range dst[:min(len(dst), byHand)] {
		dst[i] = value
	}
	for done := byHand; done < len(dst); {
		done += copy(dst[done:], dst[:min(done, 2048)]) // a source that stays in the cache
	}
}
