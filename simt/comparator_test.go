package simt_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/simt"
)

// withLess gives a shape the comparator whose less has that body. Its Element is an array of words.
func withLess(shape plan.Shape, body string) *task {
	comparator, err := kernels.NewComparator(fmt.Sprintf(`alias Element = array<u32, %d>; const LAST = %d;
		fn hash(x: u32) -> u32 { return (x * 0x9e3779b9u) >> 16u; }
		fn less(a: Element, b: Element) -> bool { %s }`, shape.KeyWords, shape.KeyWords-1, body), 4*shape.KeyWords)
	if err != nil {
		panic(err)
	}
	shape.Comparator = comparator
	return &task{Shape: shape}
}

// comparedTask compares few of an element's bits, so that any instability shows.
func comparedTask(shape plan.Shape) *task {
	k := withLess(shape, "return a[0] % 7 < b[0] % 7 || (a[0] % 7 == b[0] % 7 && a[LAST] >> 30 > b[LAST] >> 30);")
	k.compare = func(a, b []uint32) int {
		return cmp.Or(cmp.Compare(a[0]%7, b[0]%7), cmp.Compare(b[len(b)-1]>>30, a[len(a)-1]>>30))
	}
	return k
}

func TestComparatorThatIsNoOrderLosesNothing(t *testing.T) {
	layouts := []lanesort.Layout{{}, {Length: 77, Stride: 3}, {Segments: []int{1, 4, 4, 5, 20, 130, 200}}}
	for i, body := range []string{
		"return true;",
		"return a[0] <= b[0];",
		"return hash(a[0] ^ hash(b[0] + b[1])) % 2 == 0;",
		"return (a[0] % 3 + 1) % 3 == b[0] % 3;",
		"return bitcast<f32>(a[0]) < bitcast<f32>(b[0]);", // with NaNs
		"return a[a[1]] < b[b[0]];",                       // out of bounds
	} {
		for j, l := range layouts {
			shape := plan.Shape{Op: lanesort.OpSort, N: 231, KeyWords: 2, Layout: l}
			if (i+j)%2 == 1 {
				shape.Op, shape.ValueWords = lanesort.OpPerm, 1
			}
			mustRun(t, starving(widths[(i+j)%len(widths)], tinyMerge), *withLess(shape, body))
		}
	}
}

// The lengths are such that the rows share tiles, and then passes.
func TestComparatorThatFailsOnOneSliceSortsTheOthers(t *testing.T) {
	for _, length := range []int{9, 100} {
		k := withLess(plan.Shape{Op: lanesort.OpSort, N: 2 * length, KeyWords: 2, Layout: lanesort.Layout{Length: length, Stride: 1}},
			"return select(a[0] < b[0], hash(a[0] + 3 * b[0]) % 2 == 0, a[1] == 1);")
		k.word = func(source *rand.Rand, key, word int) uint32 {
			return []uint32{source.Uint32(), uint32(key / length)}[word]
		}
		_, b := newBench(t, simt.Config{Tuning: tinyMerge}, nil)
		got, want, err := b.results(t.Context(), *k)
		if err != nil {
			t.Fatal(err)
		}
		if first := got[plan.Keys][:2*length]; !slices.Equal(first, k.inAnyOrder(plan.Keys, want[plan.Keys])[:2*length]) {
			t.Errorf("rows of %d: the first is %x", length, first)
		}
	}
}

func TestComparatorKeepsPaddingAndNaNs(t *testing.T) {
	comparator, err := kernels.NewComparator(`enable f16;
		struct Element { weight: f16, position: vec3f, @size(16) id: i32 }
		fn less(a: Element, b: Element) -> bool {
			if a.position.y != a.position.y || b.position.y != b.position.y { return b.position.y == b.position.y; }
			return a.position.y < b.position.y;
		}`, 48)
	if err != nil {
		t.Fatal(err)
	}
	mustRun(t, simt.Config{Tuning: tinyMerge}, task{
		Shape:   plan.Shape{Op: lanesort.OpSort, N: 100, KeyWords: 12, Comparator: comparator},
		compare: func(a, b []uint32) int { return cmp.Compare(math.Float32frombits(a[5]), math.Float32frombits(b[5])) },
	})
}

func TestElementsOfEverySizeFitEveryDevice(t *testing.T) {
	for _, limits := range append(simt.Presets(), simt.Limits{Name: "small", WorkgroupBytes: 1 << 10, WorkgroupSize: 96}) {
		_, b := newBench(t, simt.Config{Limits: limits}, nil)
		for words := 1; words <= 32; words++ {
			for _, shape := range []plan.Shape{{Op: lanesort.OpSort}, {Op: lanesort.OpPerm, ValueWords: 1}} {
				shape.N, shape.KeyWords = 1<<20, words
				if _, err := plan.Build(comparedTask(shape).Shape, b.dev.Info(), lanesort.Tuning{}); err != nil {
					t.Errorf("%s, %d words: %v", limits.Name, words, err)
				}
			}
		}
	}
	mustRun(t, simt.Config{}, *comparedTask(plan.Shape{Op: lanesort.OpSort, N: 150, KeyWords: 32}), *comparedTask(plan.Shape{Op: lanesort.OpSort, N: 1400, KeyWords: 4}))
}

func TestComparatorTakesOnlyATuningThatSuitsIt(t *testing.T) {
	for _, c := range []struct {
		words, keys int
		taken       bool
	}{{2, 9, true}, {32, 9, false}, {1, 22, false}} {
		shape := comparedTask(plan.Shape{Op: lanesort.OpSort, N: 10_000, KeyWords: c.words}).Shape
		tuning := lanesort.Tuning{Algorithm: lanesort.Merge, BlockSize: 128, KeysPerThread: c.keys}
		p, err := plan.Build(shape, device.Info{Limits: device.Baseline()}, tuning)
		if err != nil {
			t.Fatal(err)
		}
		if p.Tuning == tuning != c.taken {
			t.Errorf("%d words under %+v took %+v", c.words, tuning, p.Tuning)
		}
	}
}

func TestCostlyComparatorsAreCopiedLess(t *testing.T) {
	shape := plan.Shape{Op: lanesort.OpSort, N: 1000, KeyWords: 2}
	short := comparedTask(shape).Shape
	long := withLess(shape, "var x = a[0];"+strings.Repeat("x = hash(x);", 200)+"return x < b[0];").Shape
	for _, c := range []struct {
		shape plan.Shape
		fxc   bool
		want  int
	}{{short, false, 7}, {short, true, 3}, {long, false, 3}} {
		p, err := plan.Build(c.shape, device.Info{Limits: device.Baseline(), SlowCompiler: c.fxc}, lanesort.Tuning{})
		if err != nil {
			t.Fatal(err)
		}
		if p.Tuning.KeysPerThread != c.want {
			t.Errorf("%d lines, FXC %t: %+v", c.shape.Comparator.Lines(), c.fxc, p.Tuning)
		}
	}
}
