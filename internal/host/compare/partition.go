package compare

import (
	"math/bits"
	"unsafe"
)

const (
	// Ties save too little to gather them below shortestPartition.
	shortestPartition = 24
	// A pivot with manyEquals shows that its neighbours are likely to have some too.
	manyEquals = 4
)

// quicksort partitions x for as long as it shows ties, to that depth at most, and
// gives the parts that remain to finish. tied says that ties are to be expected.
func (s *sorter[E, F]) quicksort(x []E, tied bool, depth int, finish func(x []E)) {
	for ; (len(x) > shortLimit || tied && len(x) >= shortestPartition) && depth > 0; depth-- {
		// If the average element has a few equals, about √n of them are likely to hold a pair.
		count := root(len(x)) * 3 / 4
		if tied {
			count = max(count/2, 3)
		}
		pivot, ties := s.sample(x, count|1)
		if ties == 0 && !tied {
			break
		}
		less, greater := s.partition(x, pivot, ties >= count*7/8)
		if len(x) > pollEvery && s.stopped() {
			return
		}
		tied = len(x)-len(less)-len(greater) >= manyEquals
		if !s.allTie(less) {
			s.quicksort(less, tied, depth-1, finish)
		}
		if x = greater; s.allTie(x) {
			return
		}
	}
	finish(x)
}

func (c *Comparison[E, F]) allTie(x []E) bool {
	end, _ := c.extend(x, 1, 0, 0)
	return end >= len(x)
}

// sample returns the place of the median of so many elements, and how many of
// those repeat another.
func (s *sorter[E, F]) sample(x []E, count int) (median, ties int) {
	places := make([]int, 32)
	if count > len(places) {
		places = make([]int, count)
	}
	gap := len(x) / count
	for i := range count {
		jitter, _ := bits.Mul64(uint64(i+len(x))*0x9E37_79B9_7F4A_7C15, uint64(gap))
		place, lo, hi := i*gap+int(jitter), 0, i
		for lo < hi {
			middle := (lo + hi) / 2
			switch order := call[F](s.Values, s.Pointers, &x[place], &x[places[middle]]); {
			case order < 0:
				hi = middle
			case order > 0:
				lo = middle + 1
			default:
				lo, hi, ties = middle, middle, ties+1
			}
		}
		copy(places[lo+1:], places[lo:i])
		places[lo] = place
	}
	return places[count/2], ties
}

// partition divides x three ways about the element at that place, stably. The
// greater fill the buffer from its end down. The lesser stay in x and the equal
// fill the buffer from its start, or the other way round if most are equal.
func (s *sorter[E, F]) partition(x []E, place int, mostlyEqual bool) (less, greater []E) {
	buffer := s.room(len(x) + 1)
	buffer[len(x)] = x[place]
	taken := sides[E]{lessAt: &x[0], equalAt: &buffer[0]}
	if mostlyEqual {
		taken.lessAt, taken.equalAt = taken.equalAt, taken.lessAt
	}
	defer func() {
		less, greater = x[:taken.less], x[taken.less+taken.equal:]
		if mostlyEqual {
			for end := taken.equal; end > 0 && taken.less > 0; end -= pollEvery {
				start := max(end-pollEvery, 0)
				s.move(x[taken.less+start:], x[start:end])
			}
			s.move(x, buffer[:taken.less])
		} else {
			s.move(x[taken.less:], buffer[:taken.equal])
		}
		for i := range greater[:taken.greater] {
			greater[i] = buffer[len(x)-1-i]
		}
	}()
	for end := 0; end < len(x) && (end == 0 || !s.stopped()); {
		end = min(end+pollEvery, len(x))
		distribute[F](x[:end], &buffer[len(x)], s.Values, s.Pointers, &taken)
	}
	return
}

// sides is where a partition puts elements, and how many it has sent each way.
type sides[E any] struct {
	lessAt, equalAt      *E
	less, equal, greater int
}

// distribute goes on with a partition to the end of x. The greater go before pivot.
func distribute[F Form, E any](x []E, pivot *E, values func(a, b E) int, pointers func(a, b *E) int, taken *sides[E]) {
	size := int(unsafe.Sizeof(x[0]))
	less, equal, greater := taken.less*size, taken.equal*size, taken.greater*size
	defer func() {
		taken.less, taken.equal, taken.greater = less/sizeOf[E](), equal/sizeOf[E](), greater/sizeOf[E]()
	}()
	lessAt, equalAt := taken.lessAt, taken.equalAt
	for p, last := at(&x[0], less+equal+greater), &x[len(x)-1]; ; p = at(p, size) {
		switch order := call[F](values, pointers, p, pivot); {
		case order < 0:
			*at(lessAt, less) = *p
			less += size
		case order > 0:
			greater += size
			*at(pivot, -greater) = *p
		default:
			*at(equalAt, equal) = *p
			equal += size
		}
		if p == last {
			return
		}
	}
}
