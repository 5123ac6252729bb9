// Package layout finds the slices of a job among its keys.
package layout

// Layout is a valid lanesort.Layout, and converts from one.
type Layout struct {
	Segments       []int
	Length, Stride int
}

// A Slice is Len elements, Stride apart, from Start on.
type Slice struct{ Start, Len, Stride int }

// At returns where element i of the slice lies.
func (s Slice) At(i int) int { return s.Start + i*s.Stride }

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

// Slice returns slice s of n keys.
func (l Layout) Slice(s, n int) Slice {
	switch {
	case len(l.Segments) > 0:
		return Slice{l.Segments[s], l.Segments[s+1] - l.Segments[s], 1}
	case l.Stride == 1: // spares the last axis two divisions
		return Slice{s * l.Length, l.Length, 1}
	case l.Length > 0:
		return Slice{s%l.Stride + s/l.Stride*l.Stride*l.Length, l.Length, l.Stride}
	}
	return Slice{0, n, 1}
}

// TopSlice returns where the first k indices of slice s go, in an array that
// has the shape of the keys with the axis cut to k. It takes no segments.
func (l Layout) TopSlice(s, k int) Slice {
	if l.Length > 0 {
		l.Length = k
	}
	return l.Slice(s, k)
}

// Covered returns the range of n keys that lies in some slice.
func (l Layout) Covered(n int) (start, end int) {
	if len(l.Segments) > 0 {
		return l.Segments[0], l.Segments[len(l.Segments)-1]
	}
	return 0, n
}

// FirstIndex returns the index that OpPerm gives to the first element of s.
// The others follow it one by one.
func (l Layout) FirstIndex(s Slice) int {
	if l.Length > 0 {
		return 0
	}
	return s.Start
}

// Indices returns how many different indices OpPerm writes for n keys.
func (l Layout) Indices(n int) int {
	if l.Length > 0 {
		return l.Length
	}
	return n
}

// Iota fills indices with first, first+1 and so on.
func Iota[V uint32 | uint64](indices []V, first int) {
	for i := range indices {
		indices[i] = V(first + i)
	}
}

// FillUncovered gives each element of perm that lies in no slice its own index.
func FillUncovered[V uint32 | uint64](l Layout, perm []V) {
	start, end := l.Covered(len(perm))
	Iota(perm[:start], 0)
	Iota(perm[end:], end)
}
