package gpu

import (
	"context"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
)

// A Plan sorts keys that are already on the device, in the order of
// [lanesort.Keys]. It compiles and allocates once, and then sorts any count up to
// its capacity in any [Buffer] of the same [Sorter]. It is safe for concurrent use.
//
// A slice of a Buffer is sorted where it lies if it starts at a multiple of 256
// bytes. Any other goes through a copy, which the Plan allocates on first need.
type Plan[K Element] struct{ resident *driver.Resident }

// NewPlan returns a Plan for up to capacity keys. It takes the options
// [lanesort.Descending], [lanesort.NaNLast] and [lanesort.Bits].
func NewPlan[K Element](s *Sorter, capacity int, opts ...lanesort.Option) (*Plan[K], error) {
	resident, err := newResident[K](s, capacity, 0, opts)
	if err != nil {
		return nil, err
	}
	return &Plan[K]{resident}, nil
}

// Sort queues a sort of the first count keys, in place, and may return before it
// has run. The rest stay put. A count past the capacity or the Buffer gives
// [lanesort.ErrInvalid]. Once queued, a sort cannot be cancelled.
func (p *Plan[K]) Sort(ctx context.Context, keys *Buffer[K], count int) error {
	return p.compiled().Sort(ctx, driver.Arguments{Keys: keys.words(), Count: count})
}

// SortIndirect is like [Plan.Sort], but the device reads the count from the
// first element of count, with no read-back. It is clamped to the capacity and
// to the length of keys.
func (p *Plan[K]) SortIndirect(ctx context.Context, keys *Buffer[K], count *Buffer[uint32]) error {
	return p.compiled().Sort(ctx, driver.Arguments{Keys: keys.words(), Indirect: true, CountIn: count.words()})
}

// Release frees the Plan's scratch. Sorts that are already queued still finish.
// Later use gives [lanesort.ErrClosed], and releasing again does nothing.
func (p *Plan[K]) Release() { p.compiled().Release() }

func (p *Plan[K]) compiled() *driver.Resident {
	if p == nil {
		return nil
	}
	return p.resident
}

// A PairsPlan is a [Plan] that moves a value with each key, as [lanesort.Pairs]
// does. Keys and values may be slices of one Buffer if they do not overlap; the
// values then go through a copy.
type PairsPlan[K, V Element] struct{ resident *driver.Resident }

// NewPairsPlan is like [NewPlan], for pairs.
func NewPairsPlan[K, V Element](s *Sorter, capacity int, opts ...lanesort.Option) (*PairsPlan[K, V], error) {
	resident, err := newResident[K](s, capacity, driver.WordsIn[V](), opts)
	if err != nil {
		return nil, err
	}
	return &PairsPlan[K, V]{resident}, nil
}

// Sort is like [Plan.Sort].
func (p *PairsPlan[K, V]) Sort(ctx context.Context, keys *Buffer[K], values *Buffer[V], count int) error {
	return p.compiled().Sort(ctx, driver.Arguments{Keys: keys.words(), Values: values.words(), Count: count})
}

// SortIndirect is like [Plan.SortIndirect], and clamps to the length of values too.
func (p *PairsPlan[K, V]) SortIndirect(ctx context.Context, keys *Buffer[K], values *Buffer[V], count *Buffer[uint32]) error {
	return p.compiled().Sort(ctx, driver.Arguments{
		Keys: keys.words(), Values: values.words(), Indirect: true, CountIn: count.words(),
	})
}

// Release is like [Plan.Release].
func (p *PairsPlan[K, V]) Release() { p.compiled().Release() }

func (p *PairsPlan[K, V]) compiled() *driver.Resident {
	if p == nil {
		return nil
	}
	return p.resident
}

func newResident[K Element](s *Sorter, capacity, valueWords int, opts []lanesort.Option) (*driver.Resident, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	shape, err := driver.ResidentShape[K](capacity, valueWords, opts)
	if err != nil {
		return nil, err
	}
	return s.driver.NewResident(context.Background(), shape)
}
