package simt

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

// A trace is the path that one sort took through the kernels.
type trace struct {
	*vm.Device
	levels []int // how many pairs of tiles each of Hybrid's levels split
}

func (tr *trace) Run(ctx context.Context, steps []device.Step) error {
	for i := range steps {
		sampled, counted := tr.workgroups("partition_sample"), tr.workgroups("partition_count")
		if err := tr.Device.Run(ctx, steps[i:i+1]); err != nil {
			return err
		}
		if tr.workgroups("partition_sample") > sampled {
			tr.levels = append(tr.levels, 0)
		}
		if tiles := tr.workgroups("partition_count") - counted; tiles > 0 {
			tr.levels[len(tr.levels)-1] += tiles
		}
	}
	return nil
}

func (tr *trace) workgroups(kernel string) int { return tr.Counters().Kernels[kernel].Workgroups }

// want fails unless the kernel called the function, or did not, as it should.
func (tr *trace) want(t *testing.T, kernel, function string, called bool) {
	t.Helper()
	calls, exists := tr.Counters().Kernels[kernel].Calls[function]
	if !exists && tr.workgroups(kernel) > 0 {
		t.Fatalf("%s has no function %s", kernel, function)
	}
	if calls > 0 != called {
		t.Errorf("%s called %s %d times; want any: %t", kernel, function, calls, called)
	}
}

// A rig is a simulated device with a tuning of small tiles.
type rig struct {
	vm.Config
	tuning lanesort.Tuning
}

func newRig(algorithm lanesort.Algorithm, ranking lanesort.Ranking, threads, keys int) rig {
	tuning := lanesort.Tuning{Algorithm: algorithm, Ranking: ranking, WorkgroupSize: threads, KeysPerThread: keys}
	return rig{Config{Schedule: Random}.filled().machine(), tuning}
}

func (r rig) tiles(n int) int { return (n-1)/(r.tuning.WorkgroupSize*r.tuning.KeysPerThread) + 1 }

// sort checks the result of a job, and says how it came about.
func (r rig) sort(t *testing.T, input *lanesort.Job) *trace {
	t.Helper()
	tr := &trace{Device: vm.New(r.Config)}
	d, err := driver.New(tr, driver.Config{Tuning: r.tuning, FreshBuffers: true})
	if err != nil {
		t.Fatal(err)
	}
	job := drivertest.Clone(input)
	if err := errors.Join(d.Do(t.Context(), job), drivertest.Sorted(job, input), d.Close()); err != nil {
		t.Fatal(err)
	}
	return tr
}

// steps returns the steps of kernel K in the plan for n of those elements.
func steps[K kernels.Variant](t *testing.T, r rig, e element, n int) (found []plan.Step) {
	t.Helper()
	p, err := plan.Build(driver.ShapeOf(e.job(make([]uint64, n))), vm.New(r.Config).Info(), r.tuning)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range p.Steps {
		if _, ok := step.Kernel.(K); ok {
			found = append(found, step)
		}
	}
	return found
}

// An element is the widths of a key and its value, and the keys' order.
type element struct {
	keyBits, valueBits int
	order              lanesort.Key
}

var (
	bare32, bare64   = element{keyBits: 32}, element{keyBits: 64}
	pairs32, pairs64 = element{keyBits: 32, valueBits: 64}, element{keyBits: 64, valueBits: 32}
	everyElement     = []element{bare32, bare64, pairs32, pairs64}
)

// job has positions for values, so that any instability shows.
func (e element) job(keys []uint64) *lanesort.Job {
	key := e.order
	key.Words = drivertest.WordsFrom(e.keyBits, len(keys), func(i int) uint64 { return keys[i] })
	values := drivertest.WordsFrom(e.valueBits, len(keys), func(i int) uint64 { return uint64(i+1) * (1<<32 + 1) })
	return &lanesort.Job{Op: lanesort.OpSort, Keys: []lanesort.Key{key}, Values: values}
}

// keysOf returns n keys, the same each time.
func keysOf(n int, key func(random *rand.Rand, i int) uint64) []uint64 {
	random, keys := rand.New(rand.NewPCG(uint64(n), 1)), make([]uint64, n)
	for i := range keys {
		keys[i] = key(random, i)
	}
	return keys
}

func anyBits(random *rand.Rand, _ int) uint64 { return random.Uint64() }

func masked(mask uint64) func(*rand.Rand, int) uint64 {
	return func(random *rand.Rand, _ int) uint64 { return random.Uint64() & mask }
}

func TestOneSweepRunsOnlyThePassesItNeeds(t *testing.T) {
	const n = 1000
	r := newRig(lanesort.OneSweep, lanesort.Barrier, 64, 4)
	for _, c := range []struct {
		name   string
		e      element
		key    func(*rand.Rand, int) uint64
		passes int
		copies bool
	}{
		{"every digit", bare32, anyBits, 4, false},
		{"constant digits", pairs64, masked(0xff00_00ff_0000), 2, false},
		{"three digits and a copy", pairs32, masked(0xffff_00ff), 4, true},
		{"sorted", pairs32, func(_ *rand.Rand, i int) uint64 { return uint64(i/2) * 0x10101 }, 0, false},
		{"sorted, and starting from the spare buffers", element{32, 32, lanesort.Key{SkipHigh: 8}}, masked(0), 1, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := r.sort(t, c.e.job(keysOf(n, c.key)))
			if got := tr.workgroups("onesweep"); got != c.passes*r.tiles(n) {
				t.Errorf("%d workgroups; want %d passes of %d", got, c.passes, r.tiles(n))
			}
			tr.want(t, "onesweep", "copy_tile", c.copies)
		})
	}
}

// Tiles whose keys agree on the digits sorted so far are ranked in any order. That
// must stop as soon as keys that tie can be told apart.
func TestRankingInAnyOrderKeepsTies(t *testing.T) {
	floats := element{keyBits: 32, order: lanesort.Key{Kind: lanesort.Float}}
	for _, c := range []struct {
		name       string
		e          element
		lookalikes []uint64
		stably     bool
	}{
		{"integers", bare32, []uint64{0}, false},
		{"floats", floats, []uint64{0}, false},
		{"zeros", floats, []uint64{0, 1 << 31}, true},
		{"NaNs", floats, []uint64{0x7fc0_0000, 0xffc0_0001}, true},
		{"some bits", element{keyBits: 32, order: lanesort.Key{SkipLow: 3}}, []uint64{0, 1}, true},
		{"pairs", pairs32, []uint64{0}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			// Whole tiles, of keys that differ in one digit.
			keys := keysOf(4*128, func(random *rand.Rand, _ int) uint64 {
				if random.IntN(4) == 0 {
					return c.lookalikes[random.IntN(len(c.lookalikes))]
				}
				return random.Uint64() & 0x3f00_0000
			})
			for _, algorithm := range []lanesort.Algorithm{lanesort.OneSweep, lanesort.Hybrid} {
				tr := newRig(algorithm, lanesort.Barrier, 32, 4).sort(t, c.e.job(keys))
				// Hybrid does not look for lookalikes, so it ranks all floats stably.
				tr.want(t, rankingKernel[algorithm], "rank_stably", c.stably || algorithm == lanesort.Hybrid && c.e.order.Kind == lanesort.Float)
			}
		})
	}
}

var rankingKernel = map[lanesort.Algorithm]string{lanesort.OneSweep: "onesweep", lanesort.Hybrid: "partition_scatter"}

func TestAtomicRankingRepairsOnlyWhatTheDeviceMisorders(t *testing.T) {
	for algorithm, kernel := range rankingKernel {
		for _, inOrder := range []bool{true, false} {
			r := newRig(algorithm, lanesort.Atomic, 64, 3)
			r.LanesInOrder = inOrder
			for _, e := range []element{pairs32, pairs64} {
				tr := r.sort(t, e.job(keysOf(500, masked(0x0300_0007))))
				tr.want(t, kernel, "settle_tags", true)
				tr.want(t, kernel, "repair_tags", !inOrder)
			}
		}
	}
}

func TestDefaultsKeepWithinTwoCopiesAndALittle(t *testing.T) {
	for _, preset := range Presets() {
		if preset == Lavapipe() {
			continue // its tiles are small, to compile quickly, and so have more counts
		}
		info := vm.New(Config{Limits: preset}.filled().machine()).Info()
		info.Limits.BindingBytes = 1 << 32
		for words := range 6 {
			for n := 1 << 18; n < 1<<29; n += n / 3 {
				shape := plan.Shape{Op: lanesort.OpSort, N: n, KeyWords: 1 + words/3, ValueWords: words % 3}
				p, err := plan.Build(shape, info, lanesort.Tuning{})
				if err != nil {
					t.Fatal(err)
				}
				if copies := float64(p.Bytes()) / float64(n) / float64(4*(shape.KeyWords+shape.ValueWords)); copies > 2*1.15 {
					t.Fatalf("%s: %d keys of %d and %d words take %.2f copies under %+v", preset.Name, n, shape.KeyWords, shape.ValueWords, copies, p.Tuning)
				}
			}
		}
	}
}
