package driver

import (
	"fmt"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/options"
	"github.com/lanesort/lanesort/job"
)

// An Element is a key or value that fills whole device words.
type Element interface {
	~int32 | ~uint32 | ~float32 | ~int64 | ~uint64 | ~float64 | ~int | ~uint
}

// WordsIn returns the width of T in device words.
func WordsIn[T Element]() int { return bytesIn[T]() / wordBytes }

// WordsOf returns the memory of x as device words.
func WordsOf[T Element](x []T) []uint32 { return view[uint32](x) }

// ResidentShape returns the shape for a Resident that sorts as lanesort.Keys
// would with opts, and carries values of that many words.
func ResidentShape[K Element](capacity, valueWords int, opts []lanesort.Option) (plan.Shape, error) {
	if capacity < 1 {
		return plan.Shape{}, fmt.Errorf("%w: a capacity of %d; it must be at least 1", job.ErrInvalid, capacity)
	}
	var settings options.Settings
	if err := options.Decode(&settings, job.OpSort, opts); err != nil {
		return plan.Shape{}, err
	}
	if settings.Has(options.Segments | options.Axis) {
		return plan.Shape{}, fmt.Errorf("%w: a Plan takes neither Segments nor Axis", job.ErrInvalid)
	}
	key := job.Key{Kind: keybits.KindOf[K]()}
	if err := settings.Order(&key, 32*WordsIn[K]()); err != nil {
		return plan.Shape{}, err
	}
	return plan.Shape{Op: job.OpSort, N: capacity, KeyWords: WordsIn[K](), Order: keybits.OrderOf(key), ValueWords: valueWords}, nil
}
