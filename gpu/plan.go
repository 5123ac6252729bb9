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
	resident, err := driver.NewSort[K](context.Background(), s.inner(), capacity, 0, opts...)
	return driver.OrNil(Plan[K]{resident}, err)
}

// Sort queues a sort of the first count keys, in place, and may return before it
// has run. The rest stay put. A count past the capacity or the Buffer gives
// [lanesort.ErrInvalid]. Once queued, a sort cannot be cancelled.
func (p *Plan[K]) Sort(ctx context.Context, keys *Buffer[K], count int) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountOf(count), keys.inner())
}

// SortIndirect is like [Plan.Sort], but the device reads the count from the
// first element of count, with no read-back. It is clamped to the capacity and
// to the length of keys.
func (p *Plan[K]) SortIndirect(ctx context.Context, keys *Buffer[K], count *Buffer[uint32]) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountIn(count.inner()), keys.inner())
}

// Release frees the Plan's scratch. Sorts that are already queued still finish.
// Later use gives [lanesort.ErrClosed], and releasing again does nothing.
func (p *Plan[K]) Release() { driver.OrZero(p).resident.Release() }

// A PairsPlan is a [Plan] that moves a value with each key, as [lanesort.Pairs]
// does. Keys and values may be slices of one Buffer if they do not overlap; the
// values then go through a copy.
type PairsPlan[K, V Element] struct{ resident *driver.Resident }

// NewPairsPlan is like [NewPlan], for pairs.
func NewPairsPlan[K, V Element](s *Sorter, capacity int, opts ...lanesort.Option) (*PairsPlan[K, V], error) {
	resident, err := driver.NewSort[K](context.Background(), s.inner(), capacity, driver.WordsIn[V](), opts...)
	return driver.OrNil(PairsPlan[K, V]{resident}, err)
}

// Sort is like [Plan.Sort].
func (p *PairsPlan[K, V]) Sort(ctx context.Context, keys *Buffer[K], values *Buffer[V], count int) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountOf(count), keys.inner(), values.inner())
}

// SortIndirect is like [Plan.SortIndirect], and clamps to the length of values too.
func (p *PairsPlan[K, V]) SortIndirect(ctx context.Context, keys *Buffer[K], values *Buffer[V], count *Buffer[uint32]) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountIn(count.inner()), keys.inner(), values.inner())
}

// Release is like [Plan.Release].
func (p *PairsPlan[K, V]) Release() { driver.OrZero(p).resident.Release() }
