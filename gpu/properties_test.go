package gpu_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/proptest"
)

// A meter counts the dispatches that reach a device, but for probes.
type meter struct {
	device.Device
	dispatches int
	idle       bool // drop them
}

func (m *meter) Run(ctx context.Context, steps []device.Step) error {
	if len(steps) == 0 || !steps[0].Probe {
		if m.idle {
			return nil
		}
		m.dispatches += len(steps)
	}
	return m.Device.Run(ctx, steps)
}

// onDevice fails any job whose keys move, or whose indices are not in order,
// without a dispatch.
type onDevice struct {
	*gpu.Sorter
	meter  *meter
	chosen []lanesort.Tuning // by each plan
}

func openMetered(t *testing.T, dev device.Device, tuning lanesort.Tuning) *onDevice {
	s := &onDevice{meter: &meter{Device: dev}}
	d, err := driver.New(s.meter, driver.Config{Tuning: tuning, Observe: func(p *plan.Plan) { s.chosen = append(s.chosen, p.Tuning) }})
	must(t, err)
	s.Sorter = driver.GPUSorter(d).(*gpu.Sorter)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func (s *onDevice) Do(ctx context.Context, job *lanesort.Job) error {
	before := s.meter.dispatches
	if err := s.Sorter.Do(ctx, job); err != nil {
		return err
	}
	key := job.Keys[0]
	needsDevice := key.Words.Len() > 1 && key.SkipLow+key.SkipHigh < key.Words.Bits() &&
		len(job.Layout.Segments) == 0 && job.Layout.Length != 1 && (job.Op != lanesort.OpTopK || job.K > 0)
	if needsDevice && s.meter.dispatches == before {
		return fmt.Errorf("a job of %d keys ran no kernel", key.Words.Len())
	}
	return nil
}

func TestProperties(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		s := openMetered(t, webgputest.Open(t, runtime), lanesort.Tuning{})
		t.Log(s.Info().Device)
		var config proptest.Config
		if s.meter.Info().Software {
			config.Trials = 16 // most need a new kernel, which takes it a second to compile
		}
		config.Check(t, s)

		// With the kernels dropped, nothing else does the sorting.
		s.meter.idle = true
		keys := []uint32{3, 1, 2}
		must(t, lanesort.Keys(t.Context(), s.Sorter, keys))
		if slices.IsSorted(keys) {
			t.Errorf("got %v with no kernel run", keys)
		}
	})
}

// Cases as short as TestProperties's go to merge sort, unless a Tuning says otherwise.
func TestPropertiesOfRadixSorts(t *testing.T) {
	const sorts, splits = proptest.Keys | proptest.Pairs | proptest.Perm, proptest.Multisplit | proptest.MultisplitPairs
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		for i, path := range []struct {
			name      string
			ops       proptest.Ops
			algorithm lanesort.Algorithm
			ranking   lanesort.Ranking
		}{
			{"OneSweep/Barrier", sorts, lanesort.OneSweep, lanesort.Barrier},
			{"OneSweep/Ballot", sorts, lanesort.OneSweep, lanesort.Ballot},
			{"Hybrid/Barrier", sorts, lanesort.Hybrid, lanesort.Barrier},
			{"Hybrid/Ballot", sorts, lanesort.Hybrid, lanesort.Ballot},
			{"multisplit/Barrier", splits, lanesort.OneSweep, lanesort.Barrier},
			{"multisplit/Ballot", splits, lanesort.OneSweep, lanesort.Ballot},
		} {
			if path.ranking == lanesort.Ballot && runtime == webgpu.Bundled {
				continue // it has no subgroups
			}
			t.Run(path.name, func(t *testing.T) {
				dev := webgputest.Open(t, runtime)
				tuning := lanesort.Tuning{Algorithm: path.algorithm, Ranking: path.ranking}
				config := proptest.Config{Ops: path.ops, Flat: true, Trials: 100, MaxLen: 50_000, Seed: 10*int(runtime) + i}
				if dev.Info().Software {
					// Small tiles compile sooner, and short cases still span many.
					tuning.WorkgroupSize, tuning.KeysPerThread, config.MaxLen, config.Trials = 64, 2, 2000, 24
				}
				s := openMetered(t, dev, tuning)
				config.Check(t, s)
				if !slices.ContainsFunc(s.chosen, func(c lanesort.Tuning) bool { return c.Algorithm == path.algorithm && c.Ranking == path.ranking }) {
					t.Errorf("no plan took this path: %v", s.chosen)
				}
			})
		}
	})
}
