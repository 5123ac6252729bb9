package compare

import (
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/host/simd"
)

// quicksort partitions x for as long as a sample shows ties, or always, and gives
// the parts that remain to finish.
func (s *sorter[E]) quicksort(x []E, always bool, finish func(x []E)) {
	s.quicksortWithin(x, always, finish, 2*bits.Len(uint(len(x))))
}

func (s *sorter[E]) quicksortWithin(x []E, always bool, finish func(x []E), depth int) {
	shortest := 40 // below which a sample tells too little
	if always {
		shortest = 128
	}
	for ; len(x) >= shortest && depth > 0; depth-- {
		pivot, ties := s.sample(x)
		if !ties && !always {
			break
		}
		less, greater := s.partition(x, pivot)
		if len(x) > pollEvery && s.stopped() {
			return
		}
		s.quicksortWithin(less, always, finish, depth-1)
		x = greater
	}
	finish(x)
}

// sample returns the place of the median of about √n elements, and whether any of
// those tie. They are likely to if the average element has a few equals.
func (s *sorter[E]) sample(x []E) (median int, ties bool) {
	var room [32]int
	places := room[:0]
	count := root(len(x)) | 1
	if count > len(room) {
		places = make([]int, 0, count)
	}
	gap := len(x) / count
	for i := range count {
		jitter, _ := bits.Mul64(uint64(i+len(x))*0x9E37_79B9_7F4A_7C15, uint64(gap))
		place, lo, hi := i*gap+int(jitter), 0, i
		for lo < hi {
			middle := (lo + hi) / 2
			switch order := call(s.Values, s.Pointers, &x[place], &x[places[middle]]); {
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
func (s *sorter[E]) partition(x []E, place int) (less, greater []E) {
	buffer := s.room(len(x) + 1)
	pivot := &buffer[len(x)]
	*pivot = x[place]
	// The lesser stay in x. The buffer gets the equal from its end down, and the
	// greater from its start up.
	sides, next, step := [4]*E{&x[0], &buffer[0], &buffer[0]}, [4]int{0, len(x) - 1, 0}, [4]int{1, -1, 1}
	defer func() {
		at := next[0]
		for from := len(x) - 1; from > next[1]; from, at = from-1, at+1 {
			x[at] = buffer[from]
		}
		less, greater = x[:next[0]], x[at:]
		s.move(greater, buffer[:next[2]])
	}()
	var marks [128]uint8
	for lo := 0; lo < len(x) && (lo == 0 || lo%pollEvery != 0 || !s.stopped()); lo += len(marks) {
		block := x[lo:min(lo+len(marks), len(x))]
		s.mark(marks[:], block, pivot)
		for i, mark := range marks[:len(block)] {
			side := mark & 3
			*offset(sides[side], next[side]) = block[i]
			next[side] += step[side]
		}
	}
	return
}

// mark sets each mark to 0, 1 or 2, as its element is less than pivot, equal or greater.
func (c *Comparison[E]) mark(marks []uint8, x []E, pivot *E) {
	values, pointers := c.Values, c.Pointers
	marks = marks[:len(x)]
	for i := range x {
		order := call(values, pointers, &x[i], pivot)
		marks[i] = uint8(simd.Bit(order >= 0) + simd.Bit(order > 0))
	}
}
