//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package cogent

import (
	"context"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device/driver"
)

// A PermPlan is a [Plan] that writes the indices that sort its keys, as a [gpu.PermPlan] does.
type PermPlan[K gpu.Key] struct{ plan recorder }

// NewPermPlan takes what [gpu.NewPermPlan] does.
func NewPermPlan[K gpu.Key](s *Sorter, capacity int, opts ...lanesort.Option) (*PermPlan[K], error) {
	resident, err := driver.NewPerm[K](context.Background(), s.inner(), capacity, opts...)
	return driver.OrNil(PermPlan[K]{recorder{s, resident}}, err)
}

// Record adds to encoder what [gpu.PermPlan.Sort] queues, on the terms of [Plan.Record].
func (p *PermPlan[K]) Record(encoder *wgpu.CommandEncoder, keys *Buffer[K], perm *Buffer[uint32], count int) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountOf(count), keys.inner(), perm.inner())
}

// Release is like [Plan.Release].
func (p *PermPlan[K]) Release() { driver.OrZero(p).plan.resident.Release() }

// A TopKPlan is a [Plan] that selects the first k keys and their indices, as a [gpu.TopKPlan] does.
type TopKPlan[K gpu.Key] struct{ plan recorder }

// NewTopKPlan takes what [gpu.NewTopKPlan] does.
func NewTopKPlan[K gpu.Key](s *Sorter, capacity, k int, opts ...lanesort.Option) (*TopKPlan[K], error) {
	resident, err := driver.NewTopK[K](context.Background(), s.inner(), capacity, k, opts...)
	return driver.OrNil(TopKPlan[K]{recorder{s, resident}}, err)
}

// Record adds to encoder what [gpu.TopKPlan.Select] queues, on the terms of [Plan.Record].
func (p *TopKPlan[K]) Record(encoder *wgpu.CommandEncoder, keys, topKeys *Buffer[K], top *Buffer[uint32], count int) error {
	return driver.OrZero(p).plan.record(encoder, driver.CountOf(count), keys.inner(), topKeys.inner(), top.inner())
}

// Release is like [Plan.Release].
func (p *TopKPlan[K]) Release() { driver.OrZero(p).plan.resident.Release() }
