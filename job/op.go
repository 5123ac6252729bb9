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
	// Values has the shape of the keys with the axis cut to K. It takes no
	// segments.
	OpTopK
	// OpSplit groups the keys by bucket, in place, with any Values. A key's
	// bucket is the number of Splitters that do not exceed it or, without
	// Splitters, the value of its compared bits, of which there are at most 16.
	// It takes neither a layout nor a direction.
	OpSplit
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
	OpTopK:  {Name: "top-k", K: true, Order: true, Axis: true, Indices: true},
	OpSplit: {Name: "a multisplit", Buckets: true},
}

// Describe returns the Description of op, which is zero if op is unknown.
func (op Op) Describe() Description {
	if int(op) >= len(descriptions) {
		return Description{}
	}
	return descriptions[op]
}

// Unsupported returns the error of a Sorter that does not know op. It wraps
// [errors.ErrUnsupported].
func (op Op) Unsupported() error {
	return fmt.Errorf("lanesort: job with Op %d: %w", op, errors.ErrUnsupported)
}

// Results returns how many Values op writes or moves for n keys in a valid
// layout. k is the job's K.
func (op Op) Results(l Layout, n, k int) int {
	if op.Describe().K {
		return l.Count(n) * min(k, l.Indices(n))
	}
	return n
}
