package gpu

import (
	"context"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
)

// A PermPlan is a [Plan] that leaves its keys alone, and writes the indices that sort
// them, as [lanesort.Perm] does. Its scratch is up to two copies of the keys and one of
// the indices or, with [lanesort.LowMemory], only the last.
type PermPlan[K Key] struct{ resident *driver.Resident }

// NewPermPlan is like [NewPlan], with the options of [lanesort.Perm].
func NewPermPlan[K Key](s *Sorter, capacity int, opts ...lanesort.Option) (*PermPlan[K], error) {
	resident, err := driver.NewPerm[K](context.Background(), s.inner(), capacity, opts...)
	return driver.OrNil(PermPlan[K]{resident}, err)
}

// Sort queues the filling of the first count elements of perm with the indices that
// sort the first count keys. The count is as for [Plan.Sort].
func (p *PermPlan[K]) Sort(ctx context.Context, keys *Buffer[K], perm *Buffer[uint32], count int) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountOf(count), keys.inner(), perm.inner())
}

// Release is like [Plan.Release].
func (p *PermPlan[K]) Release() { driver.OrZero(p).resident.Release() }

// A TopKPlan is a [Plan] that leaves its keys alone, and selects the first k of their
// order, as [lanesort.TopK] does. It writes both those keys and their indices.
type TopKPlan[K Key] struct{ resident *driver.Resident }

// NewTopKPlan is like [NewPlan], with the k and the options of [lanesort.TopK].
func NewTopKPlan[K Key](s *Sorter, capacity, k int, opts ...lanesort.Option) (*TopKPlan[K], error) {
	resident, err := driver.NewTopK[K](context.Background(), s.inner(), capacity, k, opts...)
	return driver.OrNil(TopKPlan[K]{resident}, err)
}

// Select queues a selection among the first count keys. The count is as for
// [Plan.Sort] and, without Axis or Segments, at least k.
//
// It fills the start of top as [lanesort.TopK] would, and of topKeys with the keys that
// those indices name. That is k elements; with [lanesort.Axis], the shape with its axis
// cut to k; with [lanesort.Segments], min(k, its length) for each segment, end to end.
func (p *TopKPlan[K]) Select(ctx context.Context, keys, topKeys *Buffer[K], top *Buffer[uint32], count int) error {
	return driver.OrZero(p).resident.Run(ctx, driver.CountOf(count), keys.inner(), topKeys.inner(), top.inner())
}

// Release is like [Plan.Release].
func (p *TopKPlan[K]) Release() { driver.OrZero(p).resident.Release() }
