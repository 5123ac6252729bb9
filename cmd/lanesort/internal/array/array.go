// Package array reads, sorts and writes the command's arrays of numbers.
package array

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/records"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
)

// An Array is numbers of one type, with the shape and storage of their file.
type Array struct {
	values    vector
	shape     []int // outermost axis first as stored, so reversed if fortran; never empty
	fortran   bool
	bigEndian bool // in a NumPy file; values are always in this machine's order
}

func flat(values vector) *Array { return &Array{values: values, shape: []int{values.size()}} }

// Len returns the number of elements.
func (a *Array) Len() int { return a.values.size() }

// Shape returns the extents, outermost first in C order.
func (a *Array) Shape() []int { return a.rowMajor().shape }

// TypeName returns NumPy's name for the elements' type.
func (a *Array) TypeName() string { return a.values.elementType().name }

// Clone returns a copy that sorting a leaves alone.
func (a *Array) Clone() *Array {
	clone := *a
	clone.values = a.values.clone()
	return &clone
}

// All is the Request.Top that keeps every element.
const All = records.All

// A Request says how to sort.
type Request struct {
	Axis       int // a negative one counts from the last
	Descending bool
	NaNLast    bool
	Indices    bool // give positions along the axis in place of the numbers
	Top        int  // keep at most this many along the axis, or All
}

func (r Request) order() sortkey.Order {
	return sortkey.Order{Descending: r.Descending, NaNLast: r.NaNLast}
}

func (r Request) checkAxis(rank int) error {
	if r.Axis < -rank || r.Axis >= rank {
		return fmt.Errorf("--axis %d is out of range: the array's axes are 0 to %d", r.Axis, rank-1)
	}
	return nil
}

// lanes are the slices of an Array along one axis, and how much of each is kept.
type lanes struct {
	axis                 int // as stored
	length, stride, kept int
}

// place returns the index of a position in slice s, when slices have that length.
func (l lanes) place(s, position, length int) int {
	return s%l.stride + (s/l.stride*length+position)*l.stride
}

func (a *Array) lanes(r Request) (lanes, error) {
	rank := len(a.shape)
	if err := r.checkAxis(rank); err != nil {
		return lanes{}, err
	}
	l := lanes{axis: (r.Axis + rank) % rank, stride: 1}
	if a.fortran {
		l.axis = rank - 1 - l.axis
	}
	for _, extent := range a.shape[l.axis+1:] {
		l.stride *= extent
	}
	if l.length, l.kept = a.shape[l.axis], a.shape[l.axis]; r.Top != All {
		l.kept = min(l.length, r.Top)
	}
	return l, nil
}

func (a *Array) layout(l lanes) (axis lanesort.Option) {
	if l.length < a.Len() {
		axis = lanesort.Axis(a.shape, l.axis)
	}
	return axis
}

// Sort returns the sorted array. It may sort a in place to do so.
func (a *Array) Sort(ctx context.Context, s lanesort.Sorter, r Request) (*Array, error) {
	l, err := a.lanes(r)
	if err != nil {
		return nil, err
	}
	if a.Len() == 0 || l.kept == 0 {
		return a.resultOf(nil, l, r.Indices), nil
	}
	keys, single := a.values.(sortable)
	if single && !r.Indices && l.kept == l.length {
		return a, keys.sort(ctx, s, r.order(), a.layout(l))
	}
	var positions []int64
	if single && l.kept < l.length {
		positions = make([]int64, a.Len()/l.length*l.kept)
		err = keys.top(ctx, s, l.kept, positions, r.order(), a.layout(l))
	} else {
		positions, err = a.perm(ctx, s, l, r.order())
		positions = l.cut(positions)
	}
	if err != nil {
		return nil, err
	}
	return a.resultOf(positions, l, r.Indices), nil
}

func (a *Array) perm(ctx context.Context, s lanesort.Sorter, l lanes, order sortkey.Order) ([]int64, error) {
	positions := make([]int64, a.Len())
	return positions, a.values.perm(ctx, s, positions, order, a.layout(l))
}

// cut keeps the start of each slice, in place.
func (l lanes) cut(positions []int64) []int64 {
	kept := positions[:0]
	for block := range slices.Chunk(positions, l.length*l.stride) {
		kept = append(kept, block[:l.kept*l.stride]...)
	}
	return kept
}

// resultOf takes over the kept positions of each slice.
func (a *Array) resultOf(positions []int64, l lanes, indices bool) *Array {
	result := *a
	result.shape = slices.Clone(a.shape)
	result.shape[l.axis] = l.kept
	if indices {
		result.values, result.bigEndian = numbers[int64]{int64Type, positions}, false
		return &result
	}
	for i, position := range positions {
		s := i%l.stride + i/(l.stride*l.kept)*l.stride
		positions[i] = int64(l.place(s, int(position), l.length))
	}
	result.values = a.values.take(positions)
	return &result
}

// Check proves that result is what Sort must make of a. The witness is trusted
// with nothing: it proposes an order, which is verified by plain comparisons.
func (a *Array) Check(ctx context.Context, witness lanesort.Sorter, r Request, result *Array) error {
	l, err := a.lanes(r)
	if err != nil || a.Len() == 0 {
		return err
	}
	positions, err := a.perm(ctx, witness, l, r.order())
	if err != nil {
		return err
	}
	for s := range a.Len() / l.length {
		previous := -1
		for j := range l.length {
			position := positions[l.place(s, j, l.length)]
			i := l.place(s, int(position), l.length)
			if position < 0 || position >= int64(l.length) || previous >= 0 && !a.precedes(previous, i, r.order()) {
				return errors.New("check failed: the CPU's own order is wrong")
			}
			previous = i
		}
	}
	if want := a.resultOf(l.cut(positions), l, r.Indices); !slices.Equal(want.values.bytes(), result.values.bytes()) {
		return errors.New("check failed: the result is not the stable sort of the input")
	}
	return nil
}

func (a *Array) precedes(i, j int, order sortkey.Order) bool {
	sign := a.values.compare(i, j, order)
	return sign < 0 || sign == 0 && i < j
}

// rowMajor returns the array in C order.
func (a *Array) rowMajor() *Array {
	if !a.fortran {
		return a
	}
	shape := slices.Clone(a.shape)
	slices.Reverse(shape)
	// In Fortran order the first axis has stride 1, and the last the greatest.
	indices, stride := make([]int64, min(a.Len(), 1)), 1
	for _, extent := range shape {
		next := make([]int64, 0, len(indices)*extent)
		for _, index := range indices {
			for position := range extent {
				next = append(next, index+int64(position*stride))
			}
		}
		indices, stride = next, stride*extent
	}
	return &Array{values: a.values.take(indices), shape: shape}
}
