//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package cogent

import (
	"context"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device/driver"
)

// A MultisplitPlan is a [Plan] that groups keys by bucket, as a [gpu.MultisplitPlan] does.
type MultisplitPlan[K gpu.Number] struct{ plan recorder }

// NewMultisplitPlan takes what [gpu.NewMultisplitPlan] does.
func NewMultisplitPlan[K gpu.Number](s *Sorter, capacity int, buckets lanesort.Buckets[K], opts ...lanesort.Option) (*MultisplitPlan[K], error) {
	resident, err := driver.NewSplit(context.Background(), s.inner(), capacity, 0, buckets, opts...)
	return driver.OrNil(MultisplitPlan[K]{recorder{s, resident}}, err)
}

// Record adds to encoder what [gpu.MultisplitPlan.Split] queues, on the terms of [Plan.Record].
func (p *MultisplitPlan[K]) Record(encoder *wgpu.CommandEncoder, keys, grouped *Buffer[K], offsets *Buffer[uint32], count int) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountOf(count), keys.inner(), grouped.inner(), offsets.inner())
}

// Release is like [Plan.Release].
func (p *MultisplitPlan[K]) Release() { driver.OrZero(p).plan.resident.Release() }

// A MultisplitPairsPlan is a [MultisplitPlan] that moves a value with each key.
type MultisplitPairsPlan[K gpu.Number, V gpu.Element] struct{ plan recorder }

// NewMultisplitPairsPlan is like [NewMultisplitPlan], for pairs.
func NewMultisplitPairsPlan[K gpu.Number, V gpu.Element](s *Sorter, capacity int, buckets lanesort.Buckets[K], opts ...lanesort.Option) (*MultisplitPairsPlan[K, V], error) {
	resident, err := driver.NewSplit(context.Background(), s.inner(), capacity, driver.SizeOf[V](), buckets, opts...)
	return driver.OrNil(MultisplitPairsPlan[K, V]{recorder{s, resident}}, err)
}

// Record is like [MultisplitPlan.Record], and groups values into groupedValues.
func (p *MultisplitPairsPlan[K, V]) Record(encoder *wgpu.CommandEncoder, keys, grouped *Buffer[K], values, groupedValues *Buffer[V], offsets *Buffer[uint32], count int) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountOf(count), keys.inner(), grouped.inner(), values.inner(), groupedValues.inner(), offsets.inner())
}

// Release is like [Plan.Release].
func (p *MultisplitPairsPlan[K, V]) Release() { driver.OrZero(p).plan.resident.Release() }
