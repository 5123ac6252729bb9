package driver

import (
	"context"
	"fmt"
	"math"
	"reflect"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/options"
	"github.com/lanesort/lanesort/job"
)

// This file turns the arguments of the public plans into shapes. Each constructor
// takes the options of the root's call, and refuses what that would.

// A Number is a key that fills half a device word, or whole ones.
type Number interface {
	~int16 | ~uint16 | ~int32 | ~uint32 | ~float32 | ~int64 | ~uint64 | ~float64 | ~int | ~uint
}

// A Key is a Number or a string of bytes.
type Key interface{ Number | ~[16]byte }

// CheckElement reports whether a Memory can hold elements of type T.
func CheckElement[T any]() error {
	if err := options.CheckElement[T](); err != nil {
		return err
	}
	if size := SizeOf[T](); size != halfBytes && size%wordBytes != 0 {
		return fmt.Errorf("%w: %v has %d bytes, but a Buffer's elements have 2 or a multiple of 4", job.ErrInvalid, reflect.TypeFor[T](), size)
	}
	return nil
}

// NewSort returns a Resident for lanesort.Keys or, with values of that many bytes, lanesort.Pairs.
func NewSort[K Key](ctx context.Context, d *Driver, capacity, valueBytes int, opts ...lanesort.Option) (*Resident, error) {
	shape, err := keyShape[K](job.OpSort, capacity, opts)
	if err != nil {
		return nil, err
	}
	shape.ValueWords = valueBytes / wordBytes
	return d.NewResident(ctx, shape)
}

// NewPerm returns a Resident for lanesort.Perm.
func NewPerm[K Key](ctx context.Context, d *Driver, capacity int, opts ...lanesort.Option) (*Resident, error) {
	shape, err := keyShape[K](job.OpPerm, capacity, opts)
	if err != nil {
		return nil, err
	}
	return d.NewResident(ctx, shape)
}

// NewTopK returns a Resident for lanesort.TopK, which also writes the keys that it selects.
func NewTopK[K Key](ctx context.Context, d *Driver, capacity, k int, opts ...lanesort.Option) (*Resident, error) {
	shape, err := keyShape[K](job.OpTopK, capacity, opts)
	if err != nil {
		return nil, err
	}
	shape.K, shape.TopKeys = k, true
	j := job.Job{Op: job.OpTopK, Layout: shape.Layout, K: k}
	if err := j.ValidateIndices(capacity, j.Op.Results(j.Layout, capacity, k), math.MaxUint64); err != nil {
		return nil, err
	}
	return d.NewResident(ctx, shape)
}

// NewSplit returns a Resident for lanesort.Multisplit or, with values of that many
// bytes, lanesort.MultisplitPairs. It leaves its input alone.
func NewSplit[K Number](ctx context.Context, d *Driver, capacity, valueBytes int, b lanesort.Buckets[K], opts ...lanesort.Option) (*Resident, error) {
	shape, settings, err := baseShape(job.OpSplit, capacity, opts)
	if err != nil {
		return nil, err
	}
	split, err := options.SplitOf(&settings, options.Buckets[K](b))
	if err != nil {
		return nil, err
	}
	if split.Func != nil {
		return nil, fmt.Errorf("%w: a device cannot call a BucketFunc; use BitField or Splitters", job.ErrInvalid)
	}
	j := job.Job{Op: job.Extended | job.OpSplit, Keys: []job.Key{split.Key}, Splitters: split.Splitters, Offsets: make([]int, split.Count+1)}
	if err := j.ValidateExtended(); err != nil {
		return nil, err
	}
	setKey(&shape, split.Key, 8*SizeOf[K]())
	shape.ValueWords, shape.Splitters = valueBytes/wordBytes, split.Splitters.Len()
	var s scratch
	defer s.release()
	splitters, err := widen(ctx, &s, split.Splitters, 0)
	if err != nil {
		return nil, err
	}
	return d.NewResident(ctx, shape, splitters...)
}

// NewSortWith returns a Resident for lanesort.SortWith, by the comparator's WGSL alone.
func NewSortWith[T any](ctx context.Context, d *Driver, capacity int, by lanesort.Comparator[T], opts ...lanesort.Option) (*Resident, error) {
	shape, _, err := baseShape(job.OpPermWith, capacity, opts)
	if err != nil {
		return nil, err
	}
	if err := options.CheckElement[T](); err != nil {
		return nil, err
	}
	if shape.Comparator, err = kernels.NewComparator(by.WGSL, SizeOf[T]()); err != nil {
		return nil, err
	}
	shape.Op, shape.KeyWords, shape.ValueWords = job.OpSort, shape.Comparator.Words(), 0
	return d.NewResident(ctx, shape)
}

// baseShape returns all of a shape that does not depend on the type of its keys.
func baseShape(op job.Op, capacity int, opts []lanesort.Option) (shape plan.Shape, settings options.Settings, err error) {
	if capacity < 1 {
		return shape, settings, fmt.Errorf("%w: a capacity of %d; it must be at least 1", job.ErrInvalid, capacity)
	}
	if err := options.Decode(&settings, op, opts); err != nil {
		return shape, settings, err
	}
	shape = plan.Shape{Op: op, N: capacity, LowMemory: settings.Has(options.LowMemory)}
	if op.Describe().Indices {
		shape.ValueWords = 1
	}
	shape.Layout, err = settings.Layout(capacity, new([]int))
	return shape, settings, err
}

func keyShape[K Key](op job.Op, capacity int, opts []lanesort.Option) (plan.Shape, error) {
	shape, settings, err := baseShape(op, capacity, opts)
	if err != nil {
		return shape, err
	}
	key, width := job.Key{Kind: kindOf[K]()}, 8*SizeOf[K]()
	if shape.BigEndian = width > 64; shape.BigEndian && settings.Has(options.Bits) {
		return shape, options.BitsNeedUnsigned()
	}
	err = settings.Order(&key, width)
	setKey(&shape, key, width)
	return shape, err
}

// kindOf is keybits.KindOf for types of which not all are ordered.
func kindOf[K Key]() job.KeyKind {
	switch zero := reflect.Zero(reflect.TypeFor[K]()); {
	case zero.CanInt():
		return job.Signed
	case zero.CanFloat():
		return job.Float
	}
	return job.Unsigned
}
