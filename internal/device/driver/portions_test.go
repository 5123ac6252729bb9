package driver

import (
	"cmp"
	"errors"
	"math"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// TestPlansOfHugeJobs follows the halving of jobs too large to allocate in a test.
func TestPlansOfHugeJobs(t *testing.T) {
	if math.MaxInt == math.MaxInt32 {
		t.Skip("no slice is that long here")
	}
	roomy := card{}.Info()
	roomy.Limits.BindingBytes = 1 << 40
	for _, info := range []device.Info{{Limits: device.Baseline()}, card{}.Info(), roomy} {
		for _, n := range []int64{1<<30 + 1, 1<<31 + 1, 1<<32 - 1} {
			for _, words := range [][2]int{{1, 0}, {1, 1}, {2, 0}, {2, 2}} {
				shape := plan.Shape{Op: job.OpSort, N: int(n), KeyWords: words[0], ValueWords: words[1]}
				if portions := checkPortions(t, shape, info); portions < 2 {
					t.Errorf("%+v is planned in one piece", shape)
				}
				shape.Op, shape.ValueWords, shape.KeysExpendable = job.OpPerm, 1, true
				checkPortions(t, shape, info)
			}
		}
	}
}

func TestIndicesInAnyLayoutTakeTwoCopies(t *testing.T) {
	const n = 1 << 22
	layouts := []job.Layout{{}}
	for length := 1 << 10; length <= 1<<17; length *= 2 {
		layouts = append(layouts,
			job.Layout{Length: length, Stride: 1},
			job.Layout{Length: length, Stride: 4},
			job.Layout{Segments: []int{0, 5, length, 3 * length, 3*length + 1}})
	}
	for _, layout := range layouts {
		for keyWords := 1; keyWords <= 2; keyWords++ {
			shape := plan.Shape{Op: job.OpPerm, N: n, KeyWords: keyWords, ValueWords: 1, Layout: layout, KeysExpendable: true}
			checkPortions(t, shape, device.Info{Limits: device.Baseline()})
			shape.Op = job.OpTopK
			for shape.K = cmp.Or(layout.Length, n); shape.K > 0 && layout.Segments == nil; shape.K /= 2 {
				checkPortions(t, shape, device.Info{Limits: device.Baseline()})
			}
		}
	}
}

func checkPortions(t *testing.T, shape plan.Shape, info device.Info) (portions int) {
	p, err := plan.Build(shape, info, job.Tuning{})
	if errors.Is(err, job.ErrTooLarge) && shape.N > smallestPortion {
		for _, half := range halves(shape.N) {
			shape.N = half.hi - half.lo
			portions += checkPortions(t, shape, info)
		}
		return portions
	}
	if err != nil {
		t.Fatal(err)
	}
	copies := float64(p.Bytes()) / float64(bytesOf(shape.N*(shape.KeyWords+shape.ValueWords)))
	if shape.N >= 1<<30 || copies > 2*1.15 {
		t.Fatalf("a portion %+v takes %.2f copies", shape, copies)
	}
	for _, buffer := range p.Buffers {
		if bytesOf(buffer.Words) > info.Limits.BindingBytes {
			t.Fatalf("%+v has a buffer of %d words", shape, buffer.Words)
		}
	}
	for _, step := range p.Steps {
		if step.Groups < 1 || step.Groups > info.Limits.DispatchGroups {
			t.Fatalf("%+v has a dispatch of %d workgroups", shape, step.Groups)
		}
	}
	return 1
}
