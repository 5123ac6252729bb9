package driver

import (
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// A card is a device that can only be planned for.
type card struct{ device.Device }

func (card) Info() device.Info {
	return device.Info{Vendor: device.NVIDIA, SubgroupMin: 32, SubgroupMax: 32, Limits: device.Limits{
		WorkgroupBytes: 48 << 10, WorkgroupSize: 1024, DispatchGroups: 65535, BindingBytes: 2<<30 - 4, BindingAlign: 16,
	}}
}

func TestHybridWaitsUntilItPays(t *testing.T) {
	large, small := plan.Shape{Op: job.OpSort, N: 1 << 26, KeyWords: 1}, plan.Shape{Op: job.OpSort, N: 1000, KeyWords: 1}
	open := func(config Config) *Driver {
		d, err := New(card{}, config)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	want := func(what string, d *Driver, shape plan.Shape, algorithm job.Algorithm) *plan.Plan {
		p, err := plan.Build(shape, d.info, d.tuningFor(shape))
		if err != nil || p.Tuning.Algorithm != algorithm {
			t.Fatalf("%s: got %+v, %v; want %v", what, p, err, algorithm)
		}
		return p
	}
	d := open(Config{Tiered: true})
	want("a small job", d, small, job.Merge)
	for range hybridPaysAfter / int64(large.N) {
		want("an early job", d, large, job.OneSweep)
	}
	hybrid := want("a late job", d, large, job.Hybrid)
	want("asked for", open(Config{Tiered: true, Tuning: job.Tuning{Algorithm: job.Hybrid}}), large, job.Hybrid)
	want("not tiered", open(Config{}), large, job.Hybrid)

	d = open(Config{Tiered: true})
	for _, step := range hybrid.Steps {
		d.compiler.kernels[step.Kernel] = new(compiled)
	}
	want("already compiled", d, large, job.Hybrid)
}
