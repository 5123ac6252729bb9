package compare

import (
	"math/bits"
	"unsafe"
)

// paritySort is a merge sort for slices and strings. The buffer is as long as x.
func (s *sorter[E, F]) paritySort(x []E) {
	const inserted = 4
	if len(x) <= inserted {
		insert[F](x, 1, s.Values, s.Pointers)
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
		if ahead := 2 * lead * size; len(src) > cachedElements && i%(lead*sizeOf[E]()) == 0 && i+ahead <= middle {
			for _, start := range [...]int{firstA + ahead/2, firstB + ahead/2, lastA + size - ahead, lastB + size - ahead} {
				prefetchThrough(unsafe.Pointer(at(from, start)), size, lead) // a slice starts as a string does
			}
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
