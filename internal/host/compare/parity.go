package compare

import (
	"math/bits"
	"unsafe"
)

// paritySort is a merge sort for slices and strings. The buffer is as long as x.
func (s *sorter[E, F]) paritySort(x []E) {
	const inserted = 4
	if len(x) <= inserted {
		insert[F](x, s.Values, s.Pointers)
		return
	}
	middle := len(x) / 2
	s.paritySort(x[:middle])
	s.paritySort(x[middle:])
	if middle > shortestStreak && !s.less(&x[middle], &x[middle/2]) { // the halves hardly overlap
		s.mergeNeighbours(x, middle)
		return
	}
	src, merged := s.buffer[:s.move(s.buffer, x)], false
	defer func() {
		if !merged {
			s.move(x, src)
		}
	}()
	merged = mergeEnds[F](x, src, s.Values, s.Pointers)
}

// mergeEnds merges the halves of src into dst, and reports whether the comparison
// was consistent. With two ends and no branch on a result, the processor always has
// a second comparison to work on while the first waits for memory.
func mergeEnds[F Form, E any](dst, src []E, values func(a, b E) int, pointers func(a, b *E) int) bool {
	size := int(unsafe.Sizeof(src[0]))
	middle, last := len(src)/2*size, (len(src)-1)*size
	// Each end takes as many steps as the shorter half has elements, so it stays
	// within src whatever the comparison says.
	firstA, firstB, lastA, lastB := 0, middle, middle-size, last
	from, to := &src[0], &dst[:len(src)][0]
	for i := 0; i < middle; i += size {
		if len(src) > cachedElements && i%(warmed*sizeOf[E]()) == 0 && i+warmed*size <= middle {
			warm(unsafe.Pointer(from), size, firstA, firstB, lastA-(warmed-1)*size, lastB-(warmed-1)*size)
		}
		// Each mask is all ones if the element of the second half is the smaller.
		mask := call[F](values, pointers, at(from, firstB), at(from, firstA)) >> (bits.UintSize - 1)
		*at(to, i) = *at(from, firstA+(firstB-firstA)&mask)
		firstA, firstB = firstA+size&^mask, firstB+size&mask

		mask = call[F](values, pointers, at(from, lastB), at(from, lastA)) >> (bits.UintSize - 1)
		*at(to, last-i) = *at(from, lastB+(lastA-lastB)&mask)
		lastA, lastB = lastA-size&mask, lastB-size&^mask
	}
	switch {
	case len(src)%2 == 0:
		return firstA == lastA+size
	case firstA == lastA:
		*at(to, middle) = *at(from, firstA)
		return true
	case firstB == lastB:
		*at(to, middle) = *at(from, firstB)
		return true
	}
	return false
}

const (
	// cachedElements is about how many slices or strings keep their bytes in the cache.
	cachedElements = 1 << 13
	// warmed is how many are fetched at a time from each end of each half.
	warmed = 16
)

// warm reads a byte of the slices or strings that follow four places in src, only to
// bring them into the cache, all at once. The result keeps the loop from being dropped.
//
//go:noinline
//go:norace
func warm(src unsafe.Pointer, size, a, b, c, d int) (sum byte) {
	for _, start := range [...]int{a, b, c, d} {
		for i := range warmed {
			if s := *(*string)(unsafe.Add(src, start+i*size)); len(s) > 0 { // a slice starts as a string does
				sum += s[0]
			}
		}
	}
	return sum
}
