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

// Covered returns the range of n keys that lies in some slice.
func Covered(l job.Layout, n int) (start, end int) {
	if len(l.Segments) > 0 {
		return l.Segments[0], l.Segments[len(l.Segments)-1]
	}
	return 0, n
}

// Iota fills indices with first, first+1 and so on.
func Iota[V uint32 | uint64](indices []V, first int) {
	for i := range indices {
		indices[i] = V(first + i)
	}
}
