package plan_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/job"
)

// Compiling is the cost on a real device, so each kind of work runs once, with one
// kind of layout, algorithm and runtime. The simulator runs every combination.
func TestComparisonSortsOnDevice(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles many kernels")
	}
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		for _, tuning := range smallBlocks {
			dev, err := webgpu.Open(webgpu.Options{Runtime: runtime, AllowSoftware: true})
			webgputest.Check(t, err)
			d, err := driver.New(dev, driver.Config{Tuning: tuning, WholeOnly: true})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { d.Close() })
			do := func(j *job.Job) error { return d.Do(t.Context(), j) }
			layouts := layoutsAround(tuning.BlockSize * tuning.KeysPerThread)
			for j, work := range workKinds {
				if (j%2 == 0) == (runtime == webgpu.Native) && (j%3 == 2) == (tuning.Algorithm == job.Bitonic) {
					t.Run(work.name, func(t *testing.T) { work.agreeOn(t, do, layouts[j*len(layouts)/len(workKinds)]...) })
				}
			}
			if tuning.Algorithm == job.Merge {
				agree(t, do, func() *job.Job { return topKOf(float32Down).job(2001, job.Layout{}, 5) })
			}
		}
	})
}

func TestComparisonSortsTakeCountFromDevice(t *testing.T) {
	const capacity = 100
	dev := webgputest.Open(t, 0)
	compiler := driver.NewCompiler(dev)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, tuning := range smallBlocks {
		p, err := compiler.Plan(t.Context(), plan.Shape{Op: job.OpSort, N: capacity, KeyWords: 1, ValueWords: 1, CountOnDevice: true}, tuning)
		must(err)
		spans, err := driver.Allocate(t.Context(), dev, p)
		must(err)
		steps, err := compiler.Bind(nil, p.Steps, spans)
		must(err)
		place := func(role plan.Role, host []uint32) device.Transfer {
			return device.Transfer{Buffer: spans[driver.Find(p, role)].Buffer, Host: host}
		}
		for _, count := range []int{0, 1, 3, 24, 25, 70, capacity, capacity + 9} {
			keyAt := func(i uint32) uint32 { return (capacity - i) * 37 % 11 }
			keys, values := make([]uint32, capacity), make([]uint32, capacity)
			for i := range uint32(capacity) {
				keys[i], values[i] = keyAt(i), i
			}
			want := slices.Clone(values)
			slices.SortStableFunc(want[:min(count, capacity)], func(a, b uint32) int { return cmp.Compare(keyAt(a), keyAt(b)) })

			must(dev.Upload(t.Context(), place(plan.Keys, keys), place(plan.Values, values), place(plan.Count, []uint32{uint32(count)})))
			must(dev.Run(t.Context(), steps))
			must(dev.Download(t.Context(), place(plan.Keys, keys), place(plan.Values, values)))
			if !slices.Equal(values, want) || !slices.EqualFunc(keys, want, func(key, i uint32) bool { return key == keyAt(i) }) {
				t.Errorf("%v, count %d: keys %v, values %v", tuning.Algorithm, count, keys, values)
			}
		}
		driver.Release(spans)
	}
}
