package compare

import (
	"math/bits"
	"slices"
	"unsafe"
)

// shortestPartition is the length below which ties save too little to look for them.
const shortestPartition = 24

// quicksort partitions x for as long as a sample shows ties, to that depth at
// most, and gives the parts that remain to finish.
func (s *sorter[E, F]) quicksort(x []E, depth int, finish func(x []E)) {
	for ; len(x) >= shortestPartition && depth > 0; depth-- {
		pivot, ties := s.sample(x)
		if !ties {
			break
		}
		less, greater := s.partition(x, pivot)
		if len(x) > pollEvery && s.stopped() {
			return
		}
		if !s.allTie(less) {
			s.quicksort(less, depth-1, finish)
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

// sample returns the place of the median of about √n elements, and whether any of
// those tie. They are likely to if the average element has a few equals.
func (s *sorter[E, F]) sample(x []E) (median int, ties bool) {
	var room [32]int
	places := room[:0]
	count := root(len(x)-shortestPartition/2) | 1
	if count > len(room) {
		places = make([]int, 0, count)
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
				lo, hi, ties = middle, middle, true
			}
		}
		places = slices.Insert(places, lo, place)
	}
	return places[count/2], ties
}

// partition divides x three ways about the element at that place, stably.
func (s *sorter[E, F]) partition(x []E, place int) (less, greater []E) {
	buffer := s.room(len(x) + 1)
	pivot := &buffer[len(x)]
	*pivot = x[place]
	// The lesser stay in x. The buffer gets the equal from its start up, and the
	// greater from its end down.
	var taken sides
	defer func() {
		less, greater = x[:taken.less], x[taken.less+taken.equal:]
		s.move(x[taken.less:], buffer[:taken.equal])
		for i := range greater[:taken.greater] {
			greater[i] = buffer[len(x)-1-i]
		}
	}()
	for end := 0; end < len(x) && (end == 0 || !s.stopped()); {
		end = min(end+pollEvery, len(x))
		distribute[F](x[:end], buffer, s.Values, s.Pointers, &taken)
	}
	return
}

// sides is how many elements a partition has sent each way.
type sides struct{ less, equal, greater int }

// distribute goes on with a partition to the end of x. The pivot ends the buffer.
func distribute[F Form, E any](x, buffer []E, values func(a, b E) int, pointers func(a, b *E) int, taken *sides) {
	size := int(unsafe.Sizeof(x[0]))
	less, equal, greater := taken.less*size, taken.equal*size, taken.greater*size
	defer func() { *taken = sides{less / sizeOf[E](), equal / sizeOf[E](), greater / sizeOf[E]()} }()
	first, room, pivot := &x[0], &buffer[0], &buffer[len(buffer)-1]
	for p, last := at(first, less+equal+greater), &x[len(x)-1]; ; p = at(p, size) {
		switch order := call[F](values, pointers, p, pivot); {
		case order < 0:
			*at(first, less) = *p
			less += size
		case order > 0:
			greater += size
			*at(pivot, -greater) = *p
		default:
			*at(room, equal) = *p
			equal += size
		}
		if p == last {
			return
		}
	}
}
