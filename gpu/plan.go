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
// bytes. Any other goes through a copy, which the Plan allocates on first need, as does
// a slice of the same Buffer as an earlier argument. All this holds for every kind of plan.
type Plan[K Key] struct{ resident *driver.Resident }

// NewPlan returns a Plan for up to capacity keys. It takes the options of [lanesort.Keys].
// With [lanesort.Axis], capacity is the size of the shape. With [lanesort.Segments] it is
// at least the last offset, and the offsets are read now and never again.
func NewPlan[K Key](s *Sorter, capacity int, opts ...lanesort.Option) (*Plan[K], error) {
	resident, err := driver.NewSort[K](context.Background(), s.inner(), capacity, 0, opts...)
	return driver.OrNil(Plan[K]{resident}, err)
}

// Sort queues a sort of the first count keys, in place, and may return before it
// has run. The rest stay put. A count past the capacity or the Buffer gives
// [lanesort.ErrInvalid]. Once queued, a sort cannot be cancelled.
//
// The count is what len(keys) is to [lanesort.Keys]. So with [lanesort.Axis] it must be
// the size of the shape, and with [lanesort.Segments] at least the last offset.
func (p *Plan[K]) Sort(ctx context.Context, keys *Buffer[K], count int) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountOf(count), keys.inner())
}

// SortIndirect is like [Plan.Sort], but the device reads the count from the
// first element of count, with no read-back. It is clamped to the capacity and
// to the length of keys. With Axis or Segments it gives [lanesort.ErrInvalid].
func (p *Plan[K]) SortIndirect(ctx context.Context, keys *Buffer[K], count *Buffer[uint32]) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountIn(count.inner()), keys.inner())
}

// Release frees the Plan's scratch. Sorts that are already queued still finish.
// Later use gives [lanesort.ErrClosed], and releasing again does nothing.
func (p *Plan[K]) Release() { driver.OrZero(p).resident.Release() }

// A PairsPlan is a [Plan] that moves a value with each key, as [lanesort.Pairs]
// does. Keys and values may be slices of one Buffer if they do not overlap; the
// values then go through a copy.
type PairsPlan[K Number, V Element] struct{ resident *driver.Resident }

// NewPairsPlan is like [NewPlan], for pairs.
func NewPairsPlan[K Number, V Element](s *Sorter, capacity int, opts ...lanesort.Option) (*PairsPlan[K, V], error) {
	resident, err := driver.NewSort[K](context.Background(), s.inner(), capacity, driver.SizeOf[V](), opts...)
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

// A ComparatorPlan is a [Plan] that sorts by a comparator, stably, as
// [lanesort.SortWith] does. Its data never reaches the host, so it uses only the
// comparator's WGSL and checks nothing against Compare, which may be nil.
type ComparatorPlan[T any] struct{ resident *driver.Resident }

// NewComparatorPlan is like [NewPlan], with the options of [lanesort.SortWith]. A mistake
// in the WGSL gives [lanesort.ErrInvalid], with its line.
func NewComparatorPlan[T any](s *Sorter, capacity int, by lanesort.Comparator[T], opts ...lanesort.Option) (*ComparatorPlan[T], error) {
	resident, err := driver.NewSortWith(context.Background(), s.inner(), capacity, by, opts...)
	return driver.OrNil(ComparatorPlan[T]{resident}, err)
}

// Sort is like [Plan.Sort].
func (p *ComparatorPlan[T]) Sort(ctx context.Context, x *Buffer[T], count int) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountOf(count), x.inner())
}

// SortIndirect is like [Plan.SortIndirect].
func (p *ComparatorPlan[T]) SortIndirect(ctx context.Context, x *Buffer[T], count *Buffer[uint32]) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountIn(count.inner()), x.inner())
}

// Release is like [Plan.Release].
func (p *ComparatorPlan[T]) Release() { driver.OrZero(p).resident.Release() }
