package proptest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort"
)

// A layoutKind is a way to divide keys into slices.
type layoutKind int

const (
	whole layoutKind = iota
	evenSegments
	raggedSegments
	lopsidedSegments
	lastAxis
	anyAxis
	innerAxis
	layoutKinds
)

func (k layoutKind) segmented() bool { return evenSegments <= k && k <= lopsidedSegments }

// A division is n keys, whole or with either segments or an axis.
type division struct {
	n       int
	offsets []int
	shape   []int
	axis    int
}

// divide returns a division of n keys, or of somewhat fewer to fit a shape.
func (k layoutKind) divide(r *rand.Rand, n int) division {
	switch {
	case k == whole:
		return division{n: n}
	case k.segmented():
		return division{n: n, offsets: k.drawOffsets(r, n)}
	}
	d := division{n: 1, shape: make([]int, 2+r.IntN(3))}
	for i := range d.shape {
		d.shape[i] = n / max(d.n, 1) // the last takes what is left
		if i < len(d.shape)-1 {
			d.shape[i] = logUniform(r, d.shape[i])
		}
		d.n *= d.shape[i]
	}
	r.Shuffle(len(d.shape), func(i, j int) { d.shape[i], d.shape[j] = d.shape[j], d.shape[i] })
	// Most axes are the longest dimension, since short ones test little.
	d.axis = r.IntN(len(d.shape))
	if k != anyAxis {
		longest := slices.Index(d.shape, slices.Max(d.shape))
		if d.axis = r.IntN(len(d.shape) - 1); k == lastAxis {
			d.axis = len(d.shape) - 1
		}
		d.shape[d.axis], d.shape[longest] = d.shape[longest], d.shape[d.axis]
	}
	return d
}

func (k layoutKind) drawOffsets(r *rand.Rand, n int) []int {
	start, end := 0, n
	if r.IntN(2) == 0 {
		start, end = r.IntN(n/8+1), n-r.IntN(n/8+1)
	}
	typical := logUniform(r, end-start)
	offsets := []int{start}
	for at := start; at < end; offsets = append(offsets, at) {
		switch {
		case k == evenSegments:
			at += typical
		case r.IntN(4) == 0: // an empty segment
		case k == raggedSegments:
			at += logUniform(r, typical)
		case r.IntN(32) == 0:
			at += (end - at) * 3 / 4
		default:
			at += r.IntN(8)
		}
		at = min(at, end)
	}
	if r.IntN(4) == 0 {
		offsets = append(offsets, end)
	}
	return offsets
}

// axisLength returns the length of every slice or, with segments, of all keys.
func (d division) axisLength() int {
	if d.shape == nil {
		return d.n
	}
	return d.shape[d.axis]
}

// members lists the flat indices in each slice. It works from coordinates, and
// shares no arithmetic with the library.
func (d division) members() [][]int {
	all := count(d.n)
	if d.offsets != nil {
		return mapped(count(len(d.offsets)-1), func(s int) []int { return all[d.offsets[s]:d.offsets[s+1]] })
	}
	if d.shape == nil || d.n == 0 {
		return [][]int{all}
	}
	members := make([][]int, d.n/d.axisLength())
	for flat := range all {
		slice, weight, rest := 0, 1, flat
		for axis, dimension := range slices.Backward(d.shape) {
			if axis != d.axis {
				slice += rest % dimension * weight
				weight *= dimension
			}
			rest /= dimension
		}
		members[slice] = append(members[slice], flat)
	}
	return members
}

// cut returns the division of the result of a top-k.
func (d division) cut(k int) division {
	if d.shape == nil {
		return division{n: k}
	}
	d.shape = slices.Clone(d.shape)
	d.shape[d.axis], d.n = k, 1
	for _, dimension := range d.shape {
		d.n *= dimension
	}
	return d
}

func (d division) option(offsets indexType) lanesort.Option {
	switch {
	case d.shape != nil:
		return lanesort.Axis(d.shape, d.axis)
	case d.offsets == nil:
		return lanesort.Option{}
	case offsets == int32Index:
		return lanesort.Segments(mapped(d.offsets, func(offset int) int32 { return int32(offset) }))
	case offsets == uint64Index:
		return lanesort.Segments(mapped(d.offsets, func(offset int) uint64 { return uint64(offset) }))
	}
	return lanesort.Segments(slices.Clone(d.offsets))
}

func (d division) String() string {
	switch {
	case d.shape != nil:
		return fmt.Sprintf(", Axis(%v, %d)", d.shape, d.axis)
	case len(d.offsets) > mostShown:
		return fmt.Sprintf(", Segments(%v and %d more)", d.offsets[:mostShown], len(d.offsets)-mostShown)
	case d.offsets != nil:
		return fmt.Sprintf(", Segments(%v)", d.offsets)
	}
	return ""
}

// count returns 0 to n-1.
func count(n int) []int {
	x := make([]int, n)
	for i := range x {
		x[i] = i
	}
	return x
}
