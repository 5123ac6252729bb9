//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package cogent

import (
	"context"
	"fmt"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/webgpu/bundled"
)

// A Plan records sorts of keys, in place and in the order of [lanesort.Keys]. It
// compiles and allocates once, as a [gpu.Plan] does. It may be recorded any number
// of times, into any encoders, before they are submitted.
type Plan[K gpu.Key] struct{ plan recorder }

// NewPlan returns a Plan for up to capacity keys. It takes what [gpu.NewPlan] does.
func NewPlan[K gpu.Key](s *Sorter, capacity int, opts ...lanesort.Option) (*Plan[K], error) {
	resident, err := driver.NewSort[K](context.Background(), s.inner(), capacity, 0, opts...)
	return driver.OrNil(Plan[K]{recorder{s, resident}}, err)
}

// Record adds to encoder a sort of the first count keys; the rest stay put. The
// encoder must come from the Sorter's device, be unfinished and have no pass open.
// An error that wraps [lanesort.ErrInvalid] or [lanesort.ErrClosed] leaves it as
// it was. With Axis or Segments, count is as for [gpu.Plan.Sort].
func (p *Plan[K]) Record(encoder *wgpu.CommandEncoder, keys *Buffer[K], count int) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountOf(count), keys.inner())
}

// RecordIndirect is like [Plan.Record], but the device reads the count from the
// first element of count when the sort runs, so an earlier pass may write it. It is
// clamped to the capacity and to the length of keys. With Axis or Segments it gives
// [lanesort.ErrInvalid].
func (p *Plan[K]) RecordIndirect(encoder *wgpu.CommandEncoder, keys *Buffer[K], count *Buffer[uint32]) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountIn(count.inner()), keys.inner())
}

// Release frees the Plan's scratch. Sorts that are already recorded still run.
// Later use gives [lanesort.ErrClosed], and releasing again does nothing.
func (p *Plan[K]) Release() { driver.OrZero(p).plan.resident.Release() }

// A PairsPlan is a [Plan] that moves a value with each key, as [lanesort.Pairs] does.
type PairsPlan[K gpu.Number, V gpu.Element] struct{ plan recorder }

// NewPairsPlan is like [NewPlan], for pairs.
func NewPairsPlan[K gpu.Number, V gpu.Element](s *Sorter, capacity int, opts ...lanesort.Option) (*PairsPlan[K, V], error) {
	resident, err := driver.NewSort[K](context.Background(), s.inner(), capacity, driver.SizeOf[V](), opts...)
	return driver.OrNil(PairsPlan[K, V]{recorder{s, resident}}, err)
}

// Record is like [Plan.Record].
func (p *PairsPlan[K, V]) Record(encoder *wgpu.CommandEncoder, keys *Buffer[K], values *Buffer[V], count int) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountOf(count), keys.inner(), values.inner())
}

// RecordIndirect is like [Plan.RecordIndirect], and clamps to the length of values too.
func (p *PairsPlan[K, V]) RecordIndirect(encoder *wgpu.CommandEncoder, keys *Buffer[K], values *Buffer[V], count *Buffer[uint32]) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountIn(count.inner()), keys.inner(), values.inner())
}

// Release is like [Plan.Release].
func (p *PairsPlan[K, V]) Release() { driver.OrZero(p).plan.resident.Release() }

// A ComparatorPlan is a [Plan] that sorts by a comparator's WGSL, as a [gpu.ComparatorPlan] does.
type ComparatorPlan[T any] struct{ plan recorder }

// NewComparatorPlan takes what [gpu.NewComparatorPlan] does.
func NewComparatorPlan[T any](s *Sorter, capacity int, by lanesort.Comparator[T], opts ...lanesort.Option) (*ComparatorPlan[T], error) {
	resident, err := driver.NewSortWith(context.Background(), s.inner(), capacity, by, opts...)
	return driver.OrNil(ComparatorPlan[T]{recorder{s, resident}}, err)
}

// Record is like [Plan.Record].
func (p *ComparatorPlan[T]) Record(encoder *wgpu.CommandEncoder, x *Buffer[T], count int) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountOf(count), x.inner())
}

// RecordIndirect is like [Plan.RecordIndirect].
func (p *ComparatorPlan[T]) RecordIndirect(encoder *wgpu.CommandEncoder, x *Buffer[T], count *Buffer[uint32]) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountIn(count.inner()), x.inner())
}

// Release is like [Plan.Release].
func (p *ComparatorPlan[T]) Release() { driver.OrZero(p).plan.resident.Release() }

// A recorder is a plan with the Sorter whose encoders it takes.
type recorder struct {
	sorter   *Sorter
	resident *driver.Resident
}

func (r recorder) record(encoder *wgpu.CommandEncoder, count driver.Count, arrays ...driver.Memory) error {
	s := driver.OrZero(r.sorter)
	handle := bundled.ChildHandle(s.handle, encoder)
	if handle == 0 && r.resident != nil {
		return fmt.Errorf("%w: the wgpu.CommandEncoder is nil or another device's", lanesort.ErrInvalid)
	}
	record := func(steps []device.Step) error { return s.device.Record(handle, steps) }
	return r.resident.Record(context.Background(), record, count, arrays...)
}
