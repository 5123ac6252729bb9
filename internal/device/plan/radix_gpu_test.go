package plan_test

import (
	"fmt"
	"testing"

	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
	"github.com/lanesort/lanesort/job"
)

// Every kind of keys, and enough of them for several levels and for workgroups to race.
// A software adapter takes seconds to compile a kernel, so it has one element for each runtime.
func TestRadixSortsOnDevice(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles many kernels")
	}
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		n, works := 3_000_001, []string{"wide pairs", "float32", "float64 falling", "perm"}
		tunings := []job.Tuning{{Algorithm: job.Hybrid}, {Algorithm: job.OneSweep}}
		if webgputest.Open(t, runtime).Info().Software {
			n, works = 6001, map[bool][]string{true: works[:1], false: works[1:2]}[runtime == webgpu.Native]
			tunings = []job.Tuning{{Algorithm: job.Hybrid, Ranking: job.Atomic, WorkgroupSize: 32, KeysPerThread: 2}}
		}
		for _, tuning := range tunings {
			dev, err := webgpu.Open(webgpu.Options{Runtime: runtime, AllowSoftware: true})
			webgputest.Check(t, err)
			d, err := driver.New(dev, driver.Config{Tuning: tuning, WholeOnly: true})
			if err != nil {
				t.Fatal(err)
			}
			for i, kind := range sorttest.All {
				work := workNamed(works[i%len(works)])
				t.Run(fmt.Sprint(tuning.Algorithm, "/", work.name, "/", kind), func(t *testing.T) {
					agree(t, func(j *job.Job) error { return d.Do(t.Context(), j) }, func() *job.Job { return work.jobOf(kind, n) })
				})
			}
			if err := d.Close(); err != nil {
				t.Error(err)
			}
		}
	})
}

// jobOf has positions for values, so that any instability shows.
func (w workKind) jobOf(kind sorttest.Distribution, n int) *job.Job {
	key := w.columns[0].order
	if w.columns[0].bits == 32 {
		key.Words.U32 = sorttest.Keys[uint32](kind, n, 1)
	} else {
		key.Words.U64 = sorttest.Keys[uint64](kind, n, 1)
	}
	return &job.Job{Op: w.op, Keys: []job.Key{key}, Values: drivertest.WordsFrom(w.valueBits, n, func(i int) uint64 { return uint64(i) })}
}
