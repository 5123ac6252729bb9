package simt_test

import (
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/keybits"
	jobs "github.com/lanesort/lanesort/job"
	"github.com/lanesort/lanesort/simt"
)

var (
	tinyMerge    = lanesort.Tuning{Algorithm: lanesort.Merge, BlockSize: 8, KeysPerThread: 3}
	tinyOneSweep = oneSweep(lanesort.Barrier, 32, 3)
)

// drawLayout gives k up to about that many keys, and a layout or a count.
func (k *task) drawLayout(source *rand.Rand, most int) {
	k.N = 1 + source.IntN(pick(source, 8, most, most))
	kind, d := source.IntN(5), k.Op.Describe()
	switch {
	case kind == 0:
		k.CountOnDevice, k.count = true, 1+source.IntN(k.N)
	case kind == 1 && d.Axis:
		rows, stride := 1+source.IntN(3), pick(source, 1, 1, 3)
		k.Layout = lanesort.Layout{Length: 1 + k.N/rows/stride, Stride: stride}
		k.N = rows * stride * k.Layout.Length
	case kind == 2 && d.Segments:
		for at := source.IntN(2); at <= k.N; at += source.IntN(pick(source, 3, 20, k.N+1)) {
			k.Layout.Segments = append(k.Layout.Segments, at)
		}
	}
}

func (k *task) drawKeys(source *rand.Rand) {
	k.KeyWords = pick(source, 1, 1, 1, 2, pick(source, 3, 4, 5))
	if k.Op == lanesort.OpSplit {
		k.KeyWords = min(k.KeyWords, 2)
	}
	k.HalfWords = k.KeyWords == 1 && source.IntN(4) > 0
	float, width := lanesort.Float, 32*k.KeyWords
	if k.HalfWords {
		float, width = pick(source, jobs.Float16, jobs.BFloat16), 16
	}
	k.Order = pick(source,
		keybits.Order{}, keybits.Order{Kind: lanesort.Signed}, keybits.Order{SkipLow: 3, SkipHigh: uint8(width - pick(source, 6, 13))},
		keybits.Order{Kind: float}, keybits.Order{Kind: float, NaNLast: true}, keybits.Order{Kind: float, NaNFirst: true})
	if k.KeyWords > 2 {
		k.Order, k.BigEndian = keybits.Order{}, k.Op == lanesort.OpSort || source.IntN(2) == 0
	}
	if k.Op != lanesort.OpSplit {
		k.Order.Descending = source.IntN(2) == 0 && (k.KeyWords <= 2 || k.BigEndian)
	} else if k.Order.SkipLow == 0 {
		k.Order, k.Splitters = keybits.Order{Kind: k.Order.Kind}, pick(source, 5, 300)
	}
}

// drawTask returns any shape that the planner takes.
func drawTask(source *rand.Rand, most int) (k task) {
	k.Op = pick(source, lanesort.OpSort, lanesort.OpSort, lanesort.OpPerm, lanesort.OpPerm, lanesort.OpTopK, lanesort.OpTopK, lanesort.OpSplit)
	k.drawLayout(source, most)
	if k.drawKeys(source); k.Op <= lanesort.OpPerm && source.IntN(4) == 0 {
		k.KeyWords, k.HalfWords, k.BigEndian = pick(source, 1, 2, 3, 4, 6, 8), false, false
		k.Order = keybits.Order{Descending: k.Order.Descending}
		compared := comparedTask(k.Shape)
		k.Comparator, k.compare = compared.Comparator, compared.compare
	} else if k.KeyWords <= 2 {
		k.ValueWords = source.IntN(3)
	}
	if k.Op.Describe().Indices {
		k.ValueWords, k.KeysExpendable, k.LowMemory = 1, source.IntN(3) == 0, k.Op == lanesort.OpPerm && source.IntN(5) == 0
	}
	if k.Op == lanesort.OpTopK {
		length := k.Layout.Indices(k.n())
		k.K, k.TopKeys = 1+source.IntN(1+(length-1)/pick(source, 1, 16, 16, 60)), source.IntN(2) == 0
	}
	return k
}

func drawnTasks(usually int) int {
	if trials, err := strconv.Atoi(os.Getenv("LANESORT_TRIALS")); err == nil {
		return trials
	} else if testing.Short() {
		return usually / 8
	}
	return usually
}

func TestDrawnShapes(t *testing.T) {
	for seed := range drawnTasks(240) {
		source := rand.New(rand.NewPCG(uint64(seed), 5))
		radix := oneSweep(pick(source, lanesort.Barrier, lanesort.Ballot, lanesort.Atomic), max(widths[seed%len(widths)], 32), pick(source, 1, 3))
		radix.Algorithm, radix.BlockSize = pick(source, lanesort.OneSweep, lanesort.OneSweep, lanesort.Hybrid), 4
		block := lanesort.Tuning{Algorithm: lanesort.Merge, BlockSize: pick(source, 1, 2, 16), KeysPerThread: pick(source, 1, 2, 5)}
		config := simt.Config{
			SubgroupWidth: widths[seed%len(widths)], Schedule: pick(source, schedules...), Seed: uint64(seed),
			Tuning: pick(source, radix, radix, radix, tinyMerge, block, lanesort.Tuning{Algorithm: lanesort.Bitonic, BlockSize: 8, KeysPerThread: 2}),
			Limits: simt.Limits{DispatchGroups: pick(source, 0, 3)},
		}
		if config.SubgroupWidth == 32 {
			config.Limits = simt.NVIDIA() // for its persistent workgroups
		}
		t.Run(strconv.Itoa(seed), func(t *testing.T) { mustRun(t, config, drawTask(source, 400)) })
	}
}

// A software adapter is slow to compile, so each runtime takes every second task.
func TestHalvesLongKeysAndComparatorsOnDevice(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles many kernels")
	}
	halves := plan.Shape{Op: lanesort.OpSort, N: 3001, KeyWords: 1, HalfWords: true, Order: keybits.Order{Kind: jobs.Float16}}
	top := halves
	top.Op, top.ValueWords, top.K, top.TopKeys = lanesort.OpTopK, 1, 101, true
	ragged, few := top, top
	few.K = 3
	ragged.K, ragged.Layout.Segments = 3, []int{1, 3, 200, 200, 230}
	tasks := []task{
		{Shape: halves}, {Shape: top}, {Shape: ragged}, {Shape: few},
		{Shape: plan.Shape{Op: lanesort.OpSort, N: 900, KeyWords: 4, BigEndian: true, CountOnDevice: true}, count: 801, word: sharing(2)},
		*comparedTask(plan.Shape{Op: lanesort.OpSort, N: 500, KeyWords: 8}),
		*comparedTask(plan.Shape{Op: lanesort.OpPerm, N: 500, KeyWords: 3, ValueWords: 1}),
	}
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		dev := webgputest.Open(t, runtime)
		b := bench{dev, driver.NewCompiler(dev), lanesort.Tuning{Algorithm: lanesort.OneSweep, Ranking: lanesort.Barrier, WorkgroupSize: 32, KeysPerThread: 2, BlockSize: 8}}
		for i, k := range tasks {
			if (i%2 == 0) == (runtime == webgpu.Native) {
				b.mustRun(t, k)
			}
		}
		for seed := range drawnTasks(0) {
			source := rand.New(rand.NewPCG(uint64(seed), 6))
			b.tuning = pick(source, lanesort.Tuning{}, lanesort.Tuning{Algorithm: lanesort.OneSweep})
			b.mustRun(t, drawTask(source, 100_000))
		}
	})
}

// sharing draws keys whose first words are the same.
func sharing(words int) func(*rand.Rand, int, int) uint32 {
	return func(source *rand.Rand, _, word int) uint32 {
		if word < words {
			return 7
		}
		return source.Uint32()
	}
}

func TestHalvesTakeTwoPassesAndNoWidening(t *testing.T) {
	const tiles = 5
	n := tiles*tinyOneSweep.WorkgroupSize*tinyOneSweep.KeysPerThread - 3
	for _, c := range []struct {
		name   string
		mask   uint32
		passes int
	}{{"both digits", 0xFFFF, 2}, {"the low digit and a copy", 0x00FF, 2}, {"the high digit and a copy", 0xFF00, 2}, {"equal", 0, 0}} {
		for _, op := range []lanesort.Op{lanesort.OpSort, lanesort.OpPerm} {
			k := task{Shape: plan.Shape{Op: op, N: n, KeyWords: 1, HalfWords: true, Order: keybits.Order{Kind: jobs.BFloat16}}}
			k.word = func(source *rand.Rand, _, _ int) uint32 { return source.Uint32() & c.mask }
			if op == lanesort.OpPerm {
				k.ValueWords = 1
			}
			for _, config := range []simt.Config{starving(8, tinyOneSweep), persistent(tinyOneSweep)} {
				stats := mustRun(t, config, k)
				if stats.Kernels["onesweep"] != c.passes*tiles || stats.Kernels["widen_halves"] != 0 {
					t.Errorf("%s, %s: ran %v", c.name, op.Describe().Name, stats.Kernels)
				}
				if c.mask == 0xFFFF && config.SubgroupWidth == 8 && stats.Fallbacks == 0 {
					t.Error("no tile was recounted")
				}
			}
		}
	}
}

func TestLongKeysAreSortedAgainOnlyForLongRunsInDisorder(t *testing.T) {
	const n = 288
	// The leading limb has runs of that length, in falling order.
	runs := func(length int, rest func(*rand.Rand) uint32) func(*rand.Rand, int, int) uint32 {
		return func(source *rand.Rand, key, word int) uint32 {
			if word < 2 {
				return uint32(n/length - key/length)
			}
			return rest(source)
		}
	}
	few, same := func(source *rand.Rand) uint32 { return source.Uint32N(3) }, func(*rand.Rand) uint32 { return 9 }
	for _, c := range []struct {
		name  string
		word  func(*rand.Rand, int, int) uint32
		again bool
	}{
		{"no ties", sharing(0), false},
		{"short runs", runs(kernels.ShortRun, few), false},
		{"repeated keys", runs(40, same), false},
		{"runs just too long", runs(kernels.ShortRun+1, few), true},
		{"one prefix", sharing(3), true},
	} {
		for _, words := range []int{4, 5} {
			for _, tuning := range []lanesort.Tuning{tinyOneSweep, tinyHybrid} {
				k := task{Shape: plan.Shape{Op: lanesort.OpPerm, N: n, KeyWords: words, BigEndian: true, ValueWords: 1}, word: c.word}
				s, b := newBench(t, simt.Config{Schedule: simt.Random, Tuning: tuning}, nil)
				b.mustRun(t, k)
				if ran, limbs := s.Stats().Kernels, s.Calls("long_limbs", "limb_of"); ran["merge_tile"] > 0 || limbs == 0 || limbs > n/32 != c.again {
					t.Errorf("%s, %d words, %v: subgroups took %d limbs, and ran %v", c.name, words, tuning.Algorithm, limbs, ran)
				}
			}
		}
	}
}

func TestTopKReadsAndMergesOnlyWhatItMust(t *testing.T) {
	const rows, length = 2, 41 * 16 // for a k of 20, 41 groups
	for _, c := range []struct {
		name               string
		k, tile            int
		word               func(*rand.Rand, int, int) uint32
		survivors, members bool // whether a bar is used, and on the first groups' members alone
		passes             bool
	}{
		{name: "few members", k: 1, tile: 256},
		{name: "many members", k: 3, tile: 64, survivors: true, members: true},
		{name: "large k", k: 20, tile: 64, survivors: true},
		{name: "equal keys", k: 20, tile: 64, word: func(*rand.Rand, int, int) uint32 { return 1 }, survivors: true},
		{
			name: "nearly every member survives", k: 20, tile: 64, survivors: true, passes: true,
			word: func(_ *rand.Rand, key, _ int) uint32 { return uint32(key%length%82) % 41 },
		},
	} {
		for _, halves := range []bool{false, true} {
			shape := plan.Shape{
				Op: lanesort.OpTopK, N: rows * length, Layout: lanesort.Layout{Length: length, Stride: 1},
				KeyWords: 1, HalfWords: halves, ValueWords: 1, K: c.k,
			}
			for _, algorithm := range []lanesort.Algorithm{lanesort.Merge, lanesort.Bitonic} {
				tuning := lanesort.Tuning{Algorithm: algorithm, BlockSize: c.tile / 4, KeysPerThread: 4}
				s, b := newBench(t, simt.Config{Schedule: simt.Random, Tuning: tuning}, nil)
				b.mustRun(t, task{Shape: shape, word: c.word})
				ran := s.Stats().Kernels
				if ran["top_survivors"] > 0 != c.survivors || ran["top_candidates"] > 0 == c.survivors ||
					s.Calls("top_survivors", "member_position") > 0 != c.members ||
					algorithm == lanesort.Merge && ran["merge_pass"] > 0 != c.passes {
					t.Errorf("%s, halves %v: ran %v", c.name, halves, ran)
				}
			}
		}
	}
}

// Each row repeats three values, so that any two edges meet, and tie.
func TestMinimaOfHalvesFollowEveryOrder(t *testing.T) {
	const rows, length = 600, 16
	edges := []uint32{0, 1, 0x7BFF, 0x7C00, 0x7C01, 0x7F7F, 0x7F80, 0x7F81, 0x7FFF}
	for _, order := range []keybits.Order{
		{}, {Kind: lanesort.Signed}, {SkipLow: 1, SkipHigh: 2}, {Kind: jobs.Float16}, {Kind: jobs.BFloat16},
		{Kind: jobs.Float16, NaNLast: true}, {Kind: jobs.BFloat16, NaNFirst: true},
	} {
		for _, order.Descending = range []bool{false, true} {
			var few [3]uint32
			k := task{Shape: plan.Shape{
				Op: lanesort.OpTopK, N: rows * length, Layout: lanesort.Layout{Length: length, Stride: 1}, K: 1,
				KeyWords: 1, HalfWords: true, Order: order, ValueWords: 1,
			}}
			k.word = func(source *rand.Rand, key, _ int) uint32 {
				for i := 0; i < len(few) && key%length == 0; i++ {
					few[i] = pick(source, edges...) | source.Uint32N(2)<<15
				}
				return pick(source, few[:]...)
			}
			if ran := mustRun(t, simt.Config{}, k).Kernels; ran["top_half_minima"] == 0 {
				t.Errorf("%+v: ran %v", order, ran)
			}
		}
	}
}

func TestTopKeysOutlastASortOfExpendableKeys(t *testing.T) {
	shape := plan.Shape{Op: lanesort.OpTopK, N: 90, KeyWords: 1, ValueWords: 1, K: 40, TopKeys: true, KeysExpendable: true}
	mustRun(t, simt.Config{Tuning: tinyMerge}, task{Shape: shape})
}

func TestTopKOfUnevenSlicesSelects(t *testing.T) {
	shape := plan.Shape{Op: lanesort.OpTopK, N: 2000, KeyWords: 1, ValueWords: 1, K: 3}
	ragged, counted := task{Shape: shape}, task{Shape: shape, count: 1777}
	ragged.Layout.Segments, counted.CountOnDevice = []int{1, 2, 2, 40, 1200, 1990}, true
	for _, k := range []task{ragged, counted} {
		ran := mustRun(t, simt.Config{Tuning: tinyMerge}, k).Kernels
		if tile := tinyMerge.BlockSize * tinyMerge.KeysPerThread; ran["top_minima"] == 0 || ran["merge_tile"]*tile > k.N/4 {
			t.Errorf("%v: ran %v", k.Layout, ran)
		}
	}
}
