//go:build cgo && (linux || darwin || windows) && (amd64 || arm64) && !race

package cogent_test

import (
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu/cogent"
)

// The race detector makes sync.Pool drop items, so calls into C allocate there.
func TestRecordDoesNotAllocate(t *testing.T) {
	h := newHost(t)
	plan, err := cogent.NewTopKPlan[float32](h.sorter, 6, 2, lanesort.Axis([]int{2, 3}, 1))
	h.must(err)
	_, keys := lend(h, make([]float32, 6))
	_, topKeys := lend(h, make([]float32, 4))
	_, top := lend(h, make([]uint32, 4))
	encoder := h.encoder()
	if allocations := testing.AllocsPerRun(20, func() { h.must(plan.Record(encoder, keys, topKeys, top, 6)) }); allocations > 0 {
		t.Errorf("Record makes %v allocations", allocations)
	}
}
