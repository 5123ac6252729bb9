package gpu

import (
	"context"
	"path"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/sorttest/contract"
	"github.com/lanesort/lanesort/job"
)

func TestContract(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		webgputest.LeaveTo(t, webgpu.Native, runtime) // TestContractOfAuto falls to the bundled one without it
		contract.Run(t, 3000, func(t *testing.T) lanesort.Sorter {
			s, err := New(Config{Runtime: Runtime(runtime), AllowSoftware: true, MaxDeviceBytes: 32 << 10})
			webgputest.Check(t, err)
			return s
		})
	})
}

// A biasedAuto favours the GPU, which a software adapter would never earn. The CPU
// still gets the short jobs.
type biasedAuto struct{ *auto }

func (a biasedAuto) Do(ctx context.Context, j *job.Job) error {
	if task, err := taskOf(j); err == nil {
		a.mu.Lock()
		r, _ := a.raceFor(task.class)
		r.favourite, r.rest = onGPU, time.Hour
		a.mu.Unlock()
	}
	return a.auto.Do(ctx, j)
}

func TestContractOfAuto(t *testing.T) {
	var onGPU atomic.Int64
	config := Config{AllowSoftware: true, Observe: func(ran lanesort.Info, _ error) {
		if ran.Backend == "gpu" {
			onGPU.Add(1)
		}
	}}
	const large = fewestGPUKeys * 5 / 4
	contract.Run(t, large, func(t *testing.T) lanesort.Sorter {
		s, err := open(config, true)
		webgputest.Check(t, err)
		a := biasedAuto{newAuto(config, cpu.New(cpu.Config{}), func() (accelerator, error) { return s, nil })}
		// Once it has sorted there, Auto owns the device.
		if err := lanesort.Keys(t.Context(), a, make([]uint32, large)); err != nil || a.Info().Backend != "gpu" {
			t.Fatalf("a first job ran on %v, and gave %v", a.Info(), err)
		}
		before := onGPU.Load()
		t.Cleanup(func() {
			// The first runs no job, and the second only short ones.
			if onGPU.Load() == before && !slices.Contains([]string{"BadJobs", "InconsistentComparator"}, path.Base(t.Name())) {
				t.Error("no job ran on the GPU")
			}
		})
		return a
	})
}
