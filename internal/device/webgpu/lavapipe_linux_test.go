package webgpu_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/job"
	"github.com/lanesort/lanesort/proptest"
)

// spy counts the steps that use ballots. If claim is not zero, it reports that
// subgroup width in place of the probe's.
type spy struct {
	device.Device
	claim          int
	usesBallots    map[device.Kernel]bool
	steps, ballots int
}

func (s *spy) Info() device.Info {
	info := s.Device.Info()
	if s.claim != 0 {
		info.SubgroupMin, info.SubgroupMax = s.claim, s.claim
	}
	return info
}

func (s *spy) Compile(shader *device.Shader) (device.Kernel, error) {
	k, err := s.Device.Compile(shader)
	s.usesBallots[k] = strings.Contains(shader.Source, "subgroupBallot(")
	return k, err
}

func (s *spy) Run(ctx context.Context, steps []device.Step) error {
	for _, step := range steps {
		s.steps++
		if s.usesBallots[step.Kernel] {
			s.ballots++
		}
	}
	return s.Device.Run(ctx, steps)
}

type spiedSorter struct {
	*driver.Driver
	*spy
}

func (s spiedSorter) Info() lanesort.Info { return s.Describe("gpu") }
func (s spiedSorter) Close() error        { return s.Driver.Close() }

func openSpied(t *testing.T, claim int, ranking job.Ranking) (spiedSorter, error) {
	t.Helper()
	watched := &spy{Device: webgputest.Open(t, webgpu.Native), claim: claim, usesBallots: map[device.Kernel]bool{}}
	d, err := driver.New(watched, driver.Config{Tuning: job.Tuning{Algorithm: job.OneSweep, Ranking: ranking, KeysPerThread: 5}})
	if err == nil {
		t.Cleanup(func() { must(t, d.Close()) })
	}
	return spiedSorter{d, watched}, err
}

// samples each sort several tiles.
var samples = []func(*testing.T, lanesort.Sorter){
	func(t *testing.T, s lanesort.Sorter) {
		sortSample(t, s, false, func(word uint32) uint32 { return word })
	},
	func(t *testing.T, s lanesort.Sorter) {
		sortSample(t, s, true, func(word uint32) float32 { return float32(int32(word) >> 20) })
	},
	func(t *testing.T, s lanesort.Sorter) {
		sortSample(t, s, true, func(word uint32) int64 { return int64(word>>8) * -0x1e3779b97f4a7c15 })
	},
}

func sortSample[K lanesort.Number](t *testing.T, s lanesort.Sorter, pairs bool, keyOf func(uint32) K) {
	t.Helper()
	const n = 40_001
	keys, values := make([]K, n), make([]uint32, n)
	for i, word := range randomWords(n) {
		keys[i], values[i] = keyOf(word), uint32(i)
	}
	input := slices.Clone(keys)
	if pairs {
		must(t, lanesort.Pairs(t.Context(), s, keys, values))
	} else {
		must(t, lanesort.Keys(t.Context(), s, keys))
	}
	for i, from := range proptest.Oracle(n, func(a, b int) int { return cmp.Compare(input[a], input[b]) }) {
		if keys[i] != input[from] || pairs && int(values[i]) != from {
			t.Fatalf("%T: element %d is %v with value %d, want %v from %d", keys, i, keys[i], values[i], input[from], from)
		}
	}
}

func onLavapipe(t *testing.T, vectorBits int, body func()) {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles kernels in software")
	}
	needs(t, webgpu.Native)
	inChild(t, func(t *testing.T) []string {
		return append(lavapipeOnly(t), fmt.Sprint("LP_NATIVE_VECTOR_WIDTH=", vectorBits))
	}, body)
}

// Lavapipe takes seconds to compile a kernel, so each width gets one of the
// samples, or all of them if LANESORT_TRIALS is set.
func TestBallotsAtRealWidths(t *testing.T) {
	for i, lanes := range []int{4, 8, 16} {
		t.Run(fmt.Sprint(lanes), func(t *testing.T) {
			onLavapipe(t, 32*lanes, func() {
				s, err := openSpied(t, 0, job.Ballot)
				must(t, err)
				for j, sample := range samples {
					if j == i || os.Getenv("LANESORT_TRIALS") != "" {
						sample(t, s)
					}
				}
				if info := s.Info(); info.SubgroupMin != lanes || info.SubgroupMax != lanes || s.ballots == 0 {
					t.Errorf("%+v ran %d steps with ballots", info, s.ballots)
				}
			})
		})
	}
}

// At 1024 bits lavapipe reports 32 lanes and runs 16. The probe must notice, and
// so must the kernel's own check if the probe is overruled.
func TestMisreportedWidth(t *testing.T) {
	for name, claim := range map[string]int{"probe": 0, "kernel": 32} {
		t.Run(name, func(t *testing.T) {
			onLavapipe(t, 1024, func() {
				s, err := openSpied(t, claim, job.Ballot)
				if err == nil {
					err = lanesort.Keys(t.Context(), s, randomWords(40_000))
				}
				if !errors.Is(err, job.ErrTuning) {
					t.Errorf("demanding Ballot: %v", err)
				}

				s, err = openSpied(t, claim, 0)
				must(t, err)
				if info := s.Device.Info(); info.SubgroupMax != 0 {
					t.Errorf("the probe passed: %+v", info)
				}
				must(t, lanesort.Keys(t.Context(), s, randomWords(40_000))) // lets the kernel's check run
				s.steps, s.ballots = 0, 0
				samples[0](t, s)
				if s.steps == 0 || s.ballots != 0 {
					t.Errorf("%d of %d steps used ballots", s.ballots, s.steps)
				}
			})
		})
	}
}
