package gpu

import (
	"context"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
)

// A MultisplitPlan is a [Plan] that groups keys by bucket, as [lanesort.Multisplit]
// does. It leaves the keys alone and writes another Buffer, so that up to 256 buckets
// take a single pass.
type MultisplitPlan[K Number] struct{ resident *driver.Resident }

// NewMultisplitPlan is like [NewPlan], with the options of [lanesort.Multisplit]. The
// buckets come from [lanesort.BitField] or [lanesort.Splitters], whose bounds are read now
// and never again. A device cannot call a [lanesort.BucketFunc].
func NewMultisplitPlan[K Number](s *Sorter, capacity int, buckets lanesort.Buckets[K], opts ...lanesort.Option) (*MultisplitPlan[K], error) {
	resident, err := driver.NewSplit(context.Background(), s.inner(), capacity, 0, buckets, opts...)
	return driver.OrNil(MultisplitPlan[K]{resident}, err)
}

// Split queues the grouping of the first count keys into the start of grouped. It writes
// an offset for each bucket and one more, so that bucket i is
// grouped[offsets[i]:offsets[i+1]]. No two of the Buffers may overlap.
func (p *MultisplitPlan[K]) Split(ctx context.Context, keys, grouped *Buffer[K], offsets *Buffer[uint32], count int) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountOf(count), keys.inner(), grouped.inner(), offsets.inner())
}

// Release is like [Plan.Release].
func (p *MultisplitPlan[K]) Release() { driver.OrZero(p).resident.Release() }

// A MultisplitPairsPlan is a [MultisplitPlan] that moves a value with each key, as
// [lanesort.MultisplitPairs] does.
type MultisplitPairsPlan[K Number, V Element] struct{ resident *driver.Resident }

// NewMultisplitPairsPlan is like [NewMultisplitPlan], for pairs.
func NewMultisplitPairsPlan[K Number, V Element](s *Sorter, capacity int, buckets lanesort.Buckets[K], opts ...lanesort.Option) (*MultisplitPairsPlan[K, V], error) {
	resident, err := driver.NewSplit(context.Background(), s.inner(), capacity, driver.SizeOf[V](), buckets, opts...)
	return driver.OrNil(MultisplitPairsPlan[K, V]{resident}, err)
}

// Split is like [MultisplitPlan.Split], and groups values into groupedValues.
func (p *MultisplitPairsPlan[K, V]) Split(ctx context.Context, keys, grouped *Buffer[K], values, groupedValues *Buffer[V], offsets *Buffer[uint32], count int) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountOf(count), keys.inner(), grouped.inner(), values.inner(), groupedValues.inner(), offsets.inner())
}

// Release is like [Plan.Release].
func (p *MultisplitPairsPlan[K, V]) Release() { driver.OrZero(p).resident.Release() }
