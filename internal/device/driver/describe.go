package driver

import (
	"context"
	"fmt"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/keybits"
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
	// Options are opaque, so the front end is asked to lower a sample with them.
	var sample orderRecorder
	if err := lanesort.Keys(context.Background(), &sample, make([]K, 2), opts...); err != nil {
		return plan.Shape{}, fmt.Errorf("a Plan takes Descending, NaNLast and Bits only; tried on 2 keys: %w", err)
	}
	return plan.Shape{
		Op: job.OpSort, N: capacity, KeyWords: WordsIn[K](), Order: sample.order, ValueWords: valueWords,
	}, nil
}

// An orderRecorder is a Sorter that only notes the order that a job asks for.
type orderRecorder struct{ order keybits.Order }

func (r *orderRecorder) Do(_ context.Context, j *job.Job) error {
	if len(j.Layout.Segments) > 0 || j.Layout.Length > 0 {
		return fmt.Errorf("%w: Segments or Axis", job.ErrInvalid)
	}
	r.order = keybits.OrderOf(j.Keys[0])
	return nil
}

func (*orderRecorder) Info() lanesort.Info { return lanesort.Info{} }
func (*orderRecorder) Close() error        { return nil }
