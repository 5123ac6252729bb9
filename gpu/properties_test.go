package gpu_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/job"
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

func (s *onDevice) Do(ctx context.Context, j *job.Job) error {
	before := s.meter.dispatches
	if err := s.Sorter.Do(ctx, j); err != nil {
		return err
	}
	key := j.Keys[0]
	needsDevice := key.Words.Len() > 1 && key.SkipLow+key.SkipHigh < key.Words.Bits() &&
		len(j.Layout.Segments) == 0 && j.Layout.Length != 1 && (j.Op != lanesort.OpTopK || j.K > 0)
	if needsDevice && s.meter.dispatches == before {
		return fmt.Errorf("a job of %d keys ran no kernel", key.Words.Len())
	}
	return nil
}

// An element is what decides which kernels a job needs.
type element struct {
	keyWords, valueWords int
	float                bool
}

// A sieve gives the GPU the jobs of a few elements, and lets the CPU answer the
// rest. A software adapter takes a second to compile a kernel, so it is better
// spent on many cases for few kernels than on one case for each.
type sieve struct {
	*onDevice
	elements []element
	rest     lanesort.Sorter
	passed   int
}

func (s *sieve) Do(ctx context.Context, j *job.Job) error {
	shape := driver.ShapeOf(j)
	// Halves and comparators have kernels of their own, which TestEveryKindOfPlan runs.
	if shape.HalfWords || shape.Op == job.OpPermWith ||
		!slices.Contains(s.elements, element{shape.KeyWords, shape.ValueWords, shape.Order.Kind == lanesort.Float}) {
		return s.rest.Do(ctx, j)
	}
	s.passed++
	return s.onDevice.Do(ctx, j)
}

// check runs the properties on every element, unless the adapter is software and
// LANESORT_TRIALS does not ask for more.
func check(t *testing.T, config proptest.Config, s *onDevice, few ...element) {
	if !s.meter.Info().Software || os.Getenv("LANESORT_TRIALS") != "" {
		config.Check(t, s)
		return
	}
	config.Trials, config.MaxLen = 300, 1500
	sifted := &sieve{onDevice: s, elements: few, rest: cpu.New(cpu.Config{Workers: 1})}
	config.Check(t, sifted)
	if t.Logf("%d jobs ran on %s", sifted.passed, s.Info().Device); sifted.passed < 5 {
		t.Error("that is too few")
	}
}

func TestProperties(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		dev := webgputest.Open(t, runtime)
		var tuning lanesort.Tuning
		if dev.Info().Software {
			tuning = lanesort.Tuning{BlockSize: 32, KeysPerThread: 3}
		}
		s := openMetered(t, dev, tuning)
		few := map[webgpu.Runtime][]element{
			webgpu.Bundled: {{1, 1, false}}, webgpu.Native: {{1, 1, true}}, webgpu.Browser: {{1, 0, true}, {2, 1, false}},
		}
		config := proptest.Config{Seed: int(runtime)}
		if dev.Info().Software {
			config.Ops = ^splits // TestPropertiesOfRadixSorts has them
		}
		check(t, config, s, few[runtime]...)
		if !slices.ContainsFunc(s.chosen, func(c lanesort.Tuning) bool { return c.Algorithm == lanesort.Merge }) {
			t.Error("no plan took merge sort")
		}

		// With the kernels dropped, nothing else does the sorting.
		s.meter.idle = true
		keys, values := []uint32{3, 1, 2}, make([]uint32, 3)
		must(t, lanesort.Pairs(t.Context(), s.Sorter, keys, values))
		if slices.IsSorted(keys) {
			t.Errorf("got %v with no kernel run", keys)
		}
	})
}

const sorts, splits = proptest.Keys | proptest.Pairs | proptest.Perm, proptest.Multisplit | proptest.MultisplitPairs

// Cases as short as TestProperties's go to merge sort, unless a Tuning says otherwise.
func TestPropertiesOfRadixSorts(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		for i, path := range []struct {
			name      string
			ops       proptest.Ops
			algorithm lanesort.Algorithm
			ranking   lanesort.Ranking
			// On lavapipe the runtimes share the paths. A browser takes them all.
			share webgpu.Runtime
			few   element
		}{
			{"OneSweep/Barrier", sorts, lanesort.OneSweep, lanesort.Barrier, 0, element{2, 0, true}},
			{"OneSweep/Ballot", sorts, lanesort.OneSweep, lanesort.Ballot, webgpu.Native, element{1, 1, true}},
			{"OneSweep/Atomic", sorts, lanesort.OneSweep, lanesort.Atomic, 0, element{1, 1, false}},
			{"Hybrid/Barrier", sorts, lanesort.Hybrid, lanesort.Barrier, webgpu.Bundled, element{2, 1, false}},
			{"Hybrid/Ballot", sorts, lanesort.Hybrid, lanesort.Ballot, 0, element{1, 0, false}},
			{"Hybrid/Atomic", sorts, lanesort.Hybrid, lanesort.Atomic, 0, element{2, 0, true}},
			{"multisplit/Barrier", splits, lanesort.OneSweep, lanesort.Barrier, webgpu.Native, element{1, 1, false}},
			{"multisplit/Ballot", splits, lanesort.OneSweep, lanesort.Ballot, 0, element{1, 0, false}},
		} {
			t.Run(path.name, func(t *testing.T) {
				webgputest.LeaveTo(t, path.share, runtime)
				dev := webgputest.Open(t, runtime)
				software := dev.Info().Software
				if path.ranking == lanesort.Ballot && dev.Info().SubgroupMax == 0 && runtime != webgpu.Browser {
					t.Skip("the device has no subgroups")
				}
				tuning := lanesort.Tuning{Algorithm: path.algorithm, Ranking: path.ranking}
				config := proptest.Config{Ops: path.ops, Flat: true, Trials: 100, MaxLen: 50_000, Seed: 10*int(runtime) + i}
				if software { // small tiles compile sooner, and short cases still span many
					tuning.WorkgroupSize, tuning.KeysPerThread, config.MaxLen = 64, 2, 1500
				}
				s := openMetered(t, dev, tuning)
				check(t, config, s, path.few)
				if !slices.ContainsFunc(s.chosen, func(c lanesort.Tuning) bool { return c.Algorithm == path.algorithm && c.Ranking == path.ranking }) {
					t.Errorf("no plan took this path: %v", s.chosen)
				}
			})
		}
	})
}
