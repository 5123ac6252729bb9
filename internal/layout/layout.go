// Package layout finds the slices of a job among its keys.
package layout

import "github.com/lanesort/lanesort/job"

// A Slice is Len elements, Stride apart, from Start on.
type Slice struct{ Start, Len, Stride int }

// At returns where element i of the slice lies.
func (s Slice) At(i int) int { return s.Start + i*s.Stride }

// SliceOf returns slice s of n keys.
func SliceOf(l job.Layout, s, n int) Slice {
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
func TopSlice(l job.Layout, s, k int) Slice {
	if l.Length > 0 {
		l.Length = k
	}
	return SliceOf(l, s, k)
}

// Covered returns the range of n keys that lies in some slice.
func Covered(l job.Layout, n int) (start, end int) {
	if len(l.Segments) > 0 {
		return l.Segments[0], l.Segments[len(l.Segments)-1]
	}
	return 0, n
}

// FirstIndex returns the index that OpPerm gives to the first element of s.
// The others follow it one by one.
func FirstIndex(l job.Layout, s Slice) int {
	if l.Length > 0 {
		return 0
	}
	return s.Start
}

// Iota fills indices with first, first+1 and so on.
func Iota[V uint32 | uint64](indices []V, first int) {
	for i := range indices {
		indices[i] = V(first + i)
	}
}

// FillUncovered gives each element of perm that lies in no slice its own index.
func FillUncovered[V uint32 | uint64](l job.Layout, perm []V) {
	start, end := Covered(l, len(perm))
	Iota(perm[:start], 0)
	Iota(perm[end:], end)
}
