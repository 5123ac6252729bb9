package job

import (
	"errors"
	"fmt"
)

// Op is the kind of a [Job].
type Op uint8

const (
	// OpSort sorts the keys in place. Values, if any, move with them.
	OpSort Op = iota + 1
	// OpPerm leaves the keys alone and fills Values with the indices that
	// sort them. Indices are flat, but along an axis they are positions on it.
	// An element outside every segment gets its own index.
	OpPerm
	// OpTopK writes only the first K of OpPerm's indices for each slice, so
	// Values has the shape of the keys with the axis cut to K. With segments it
	// needs [Extended]: each gives min(K, its length) indices, packed end to end.
	OpTopK
	// OpSplit groups the keys by bucket, in place, with any Values. A key's
	// bucket is the number of Splitters that do not exceed it or, without
	// Splitters, the value of its compared bits, of which there are at most 16.
	// It takes neither a layout nor a direction.
	OpSplit
	// OpPermWith is OpPerm for a [Comparison], and needs [Extended]. WGSL with a mistake
	// gives [ErrInvalid], even without elements. Only the caller can compare elements on
	// the host, so it checks the indices, and it halves a job that gives [ErrTooLarge].
	OpPermWith
)

// A Description says what an [Op] takes and what it gives.
type Description struct {
	// Name is the operation's name in messages.
	Name string

	// Its arguments, beside one column of keys and the Values.
	Columns bool // further columns
	K       bool // K, which cuts the result of each slice short
	Buckets bool // Splitters, and Offsets to fill

	// Its options.
	Order          bool // a direction, and a place for NaNs
	Segments, Axis bool
	LowMemory      bool

	// Indices says that the result is indices in Values, and that the keys are
	// only read. Otherwise the keys move, and any Values with them.
	Indices bool
}

var descriptions = [...]Description{
	OpSort:  {Name: "a sort", Order: true, Segments: true, Axis: true},
	OpPerm:  {Name: "a permutation", Columns: true, Order: true, Segments: true, Axis: true, LowMemory: true, Indices: true},
	OpTopK:  {Name: "top-k", K: true, Order: true, Segments: true, Axis: true, Indices: true},
	OpSplit: {Name: "a multisplit", Buckets: true},

	OpPermWith: {Name: "a sort by a comparator", Segments: true, Axis: true, Indices: true},
}

// Describe returns the Description of op, which is zero if op is unknown.
func (op Op) Describe() Description {
	if int(op.Base()) >= len(descriptions) {
		return Description{}
	}
	return descriptions[op.Base()]
}

// Unsupported returns the error of a Sorter that does not know op. It wraps
// [errors.ErrUnsupported].
func (op Op) Unsupported() error {
	return fmt.Errorf("lanesort: job with Op %d: %w", op, errors.ErrUnsupported)
}

// Results returns how many Values op writes or moves for n keys in a valid
// layout. k is the job's K.
func (op Op) Results(l Layout, n, k int) int {
	switch {
	case !op.Describe().K:
		return n
	case len(l.Segments) == 0:
		return l.Count(n) * min(k, l.Indices(n))
	}
	results := 0
	for i, end := range l.Segments[1:] {
		results += min(k, end-l.Segments[i])
	}
	return results
}
