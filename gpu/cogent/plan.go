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
type Plan[K gpu.Element] struct{ plan recorder }

// NewPlan returns a Plan for up to capacity keys. It takes the options
// [lanesort.Descending], [lanesort.NaNLast] and [lanesort.Bits].
func NewPlan[K gpu.Element](s *Sorter, capacity int, opts ...lanesort.Option) (*Plan[K], error) {
	r, err := newRecorder[K](s, capacity, 0, opts)
	return driver.OrNil(Plan[K]{r}, err)
}

// Record adds to encoder a sort of the first count keys; the rest stay put. The
// encoder must come from the Sorter's device, be unfinished and have no pass open.
// An error that wraps [lanesort.ErrInvalid] or [lanesort.ErrClosed] leaves it as
// it was.
func (p *Plan[K]) Record(encoder *wgpu.CommandEncoder, keys *Buffer[K], count int) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountOf(count), keys.inner())
}

// RecordIndirect is like [Plan.Record], but the device reads the count from the
// first element of count when the sort runs, so an earlier pass may write it. It is
// clamped to the capacity and to the length of keys.
func (p *Plan[K]) RecordIndirect(encoder *wgpu.CommandEncoder, keys *Buffer[K], count *Buffer[uint32]) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountIn(count.inner()), keys.inner())
}

// Release frees the Plan's scratch. Sorts that are already recorded still run.
// Later use gives [lanesort.ErrClosed], and releasing again does nothing.
func (p *Plan[K]) Release() { driver.OrZero(p).plan.resident.Release() }

// A PairsPlan is a [Plan] that moves a value with each key, as [lanesort.Pairs] does.
type PairsPlan[K, V gpu.Element] struct{ plan recorder }

// NewPairsPlan is like [NewPlan], for pairs.
func NewPairsPlan[K, V gpu.Element](s *Sorter, capacity int, opts ...lanesort.Option) (*PairsPlan[K, V], error) {
	r, err := newRecorder[K](s, capacity, driver.WordsIn[V](), opts)
	return driver.OrNil(PairsPlan[K, V]{r}, err)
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

// A recorder is a plan with the Sorter whose encoders it takes.
type recorder struct {
	sorter   *Sorter
	resident *driver.Resident
}

func newRecorder[K gpu.Element](s *Sorter, capacity, valueWords int, opts []lanesort.Option) (recorder, error) {
	resident, err := driver.NewSort[K](context.Background(), s.inner(), capacity, valueWords, opts...)
	return recorder{s, resident}, err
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
