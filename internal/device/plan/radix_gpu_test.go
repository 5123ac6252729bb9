package plan_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/job"
)

// Hardware runs every case, with enough keys that workgroups race. A software
// adapter takes seconds to compile each, so it runs one for each kind of finish.
func TestRadixSortsOnDevice(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles many kernels")
	}
	onSoftware := map[webgpu.Runtime][]string{
		webgpu.Bundled: {"bare floats", "NaNs in the spare buffers"},
		webgpu.Native:  {"bare keys that repeat", "many NaNs last"},
	}
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		info := webgputest.Open(t, runtime).Info()
		n, tuning := 5_000_001, job.Tuning{}
		if info.SubgroupMax > 0 {
			tuning.Ranking = job.Ballot
		}
		if info.Software {
			n, tuning.WorkgroupSize, tuning.KeysPerThread = scheduledKeys, 32, 2
		}
		for _, c := range radixCases() {
			if info.Software && !slices.Contains(onSoftware[runtime], c.name) {
				continue
			}
			t.Run(fmt.Sprint(c.algorithm, "/", c.name), func(t *testing.T) {
				dev, err := webgpu.Open(webgpu.Options{Runtime: runtime, AllowSoftware: true})
				webgputest.Check(t, err)
				tuning.Algorithm = c.algorithm
				d, err := driver.New(dev, driver.Config{Tuning: tuning, WholeOnly: true})
				if err != nil {
					t.Fatal(err)
				}
				defer d.Close()
				agree(t, func(j *job.Job) error { return d.Do(t.Context(), j) }, patternJob(c.work, n, c.key))
			})
		}
	})
}
