package simt_test

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/wgsl"
)

func pick[T any](source *rand.Rand, choices ...T) T { return choices[source.IntN(len(choices))] }

// The planner trusts WorkgroupBytes. Too low, and a runtime overruns the limit
// unchecked; too high, and tunings that fit are refused.
func TestWorkgroupBytesIsWhatTheShaderDeclares(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	plans := 200
	if testing.Short() {
		plans = 30
	}
	checked, reached := map[kernels.Variant]bool{}, map[string]bool{}
	for range plans {
		lanes := pick(source, [2]int{}, [2]int{4, 4}, [2]int{8, 32}, [2]int{32, 32}, [2]int{32, 64}, [2]int{4, 128}, [2]int{128, 128})
		info := device.Info{Vendor: pick(source, 0, device.NVIDIA), Limits: device.Baseline(), SubgroupMin: lanes[0], SubgroupMax: lanes[1]}
		info.Limits.WorkgroupBytes, info.Limits.WorkgroupSize = pick(source, 16<<10, 48<<10), pick(source, 128, 1024)
		p, err := plan.Build(drawTask(source, pick(source, 3000, 100_000)).Shape, info, lanesort.Tuning{
			Algorithm: pick(source, algorithms...), Ranking: pick(source, 0, lanesort.Barrier, lanesort.Atomic),
			WorkgroupSize: pick(source, 0, 96, 128), KeysPerThread: pick(source, 0, 1, 3, 4, 9), BlockSize: pick(source, 0, 1, 2, 64),
		})
		if errors.Is(err, lanesort.ErrTuning) {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		for _, step := range append(p.Steps, plan.Helpers(info).Steps...) { // the driver adds these
			variant := step.Kernel
			if checked[variant] {
				continue
			}
			shader := kernels.Shader(variant)
			checked[variant], reached[shader.Name] = true, true
			module, err := wgsl.Compile(shader.Source)
			if err != nil {
				t.Fatalf("%#v: %v", variant, err)
			}
			declared := 0
			for _, v := range module.Variables() {
				if v.Space == wgsl.Workgroup {
					declared += (v.Type.Size + 15) &^ 15
				}
			}
			if kernels.WorkgroupBytes(variant) != declared {
				t.Errorf("%#v: WorkgroupBytes is %d, and the shader declares %d", variant, kernels.WorkgroupBytes(variant), declared)
			}
		}
	}
	t.Logf("%d variants of %d kernels", len(checked), len(reached))
	for origin := range namesInFiles(t, regexp.MustCompile(`^fn run\(`)) {
		if !reached[strings.TrimSuffix(origin.File, ".wgsl")] && !testing.Short() {
			t.Errorf("no plan used %s", origin.File)
		}
	}
}
