//go:build !race && !js

package gpu_test

import (
	"testing"

	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
)

// The race detector makes sync.Pool drop items, and syscall/js boxes its arguments, so calls
// into a runtime allocate there.
func init() { countsAllocations = true }

func TestPlanDoesNotAllocate(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		s := newSorter(t, gpu.Config{Runtime: gpu.Runtime(runtime)})
		const capacity = 20_000
		plan, err := gpu.NewPlan[uint32](s, capacity)
		must(t, err)
		keys, count := bufferOf(t, s, make([]uint32, capacity)...), bufferOf[uint32](t, s, 100)
		n := 100
		allocations := testing.AllocsPerRun(20, func() {
			n += 7
			must(t, plan.Sort(t.Context(), keys, n))
			must(t, plan.SortIndirect(t.Context(), keys, count))
		})
		must(t, s.Wait(t.Context()))
		if allocations > 0 {
			t.Errorf("two sorts make %v allocations", allocations)
		}
	})
}
