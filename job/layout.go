package job

// A Layout divides keys into slices. The zero Layout is one slice of them all.
// Segments and an axis exclude each other.
type Layout struct {
	// Segments, if not empty, are offsets that never decrease: slice i is
	// [Segments[i], Segments[i+1]). Elements outside every slice stay put.
	Segments []int
	// Length, if not zero, is the length of an axis, and Stride, at least 1, the
	// distance between neighbours along it. Slice s starts at
	// s%Stride + s/Stride*Stride*Length.
	Length, Stride int
}

// Whole reports whether l is the zero Layout: one slice of all the keys.
func (l Layout) Whole() bool { return len(l.Segments) == 0 && l.Length == 0 }

// Count returns how many slices n keys have.
func (l Layout) Count(n int) int {
	switch {
	case len(l.Segments) > 0:
		return len(l.Segments) - 1
	case l.Length > 0:
		return n / l.Length
	}
	return 1
}

// Indices returns how many different indices OpPerm writes for n keys.
func (l Layout) Indices(n int) int {
	if l.Length > 0 {
		return l.Length
	}
	return n
}

// Validate reports whether l fits n keys. If not, the error is [ErrInvalid].
func (l Layout) Validate(n int) error {
	if l.Length != 0 || l.Stride != 0 {
		switch {
		case len(l.Segments) > 0:
			return invalid("both segments and an axis")
		case l.Length < 1 || l.Stride < 1:
			return invalid("an axis of length %d and stride %d; both must be positive", l.Length, l.Stride)
		case n%l.Length != 0 || n/l.Length%l.Stride != 0:
			return invalid("an axis of length %d and stride %d does not divide %d keys", l.Length, l.Stride, n)
		}
	}
	previous := 0
	for i, offset := range l.Segments {
		switch {
		case uint(offset) > uint(n):
			return invalid("segment offset %d is %d, outside 0 to %d", i, offset, n)
		case offset < previous:
			return invalid("segment offset %d falls from %d to %d", i, previous, offset)
		}
		previous = offset
	}
	return nil
}
