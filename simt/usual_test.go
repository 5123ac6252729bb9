package simt_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/simt"
)

// A workload is data for a kernel in testdata, and the result that Go computes.
type workload struct {
	groups  [3]int
	uniform []uint32   // at @binding(0), if any
	storage [][]uint32 // from @binding(1); the last is the result
	want    []float64
	floats  bool
}

func floatWords(x ...float32) (words []uint32) {
	for _, f := range x {
		words = append(words, math.Float32bits(f))
	}
	return words
}

func draw[T any](n int, next func(*rand.Rand) T) []T {
	source, x := rand.New(rand.NewPCG(uint64(n), 1)), make([]T, n)
	for i := range x {
		x[i] = next(source)
	}
	return x
}

// Each workload takes the most rows of workgroups, since the driver's devices have only one.

func scanWorkload(int) workload {
	const n, tiles = 1500, 6
	input, want := draw(n, func(r *rand.Rand) uint32 { return r.Uint32N(1000) }), []float64{0}
	for i, x := range input {
		want = append(want, want[i]+float64(x))
	}
	return workload{groups: [3]int{tiles}, storage: [][]uint32{input, make([]uint32, 1+tiles), make([]uint32, n)}, want: want[1:]}
}

func matmulWorkload(rows int) workload {
	m, k, n := 8*rows-3, 19, 13
	a, b, want := draw(m*k, (*rand.Rand).Float32), draw(k*n, (*rand.Rand).Float32), make([]float64, m*n)
	for i := range want {
		for j := range k {
			want[i] += float64(a[i/n*k+j]) * float64(b[j*n+i%n])
		}
	}
	return workload{
		groups: [3]int{2, rows}, uniform: []uint32{uint32(m), uint32(k), uint32(n)},
		storage: [][]uint32{floatWords(a...), floatWords(b...), make([]uint32, m*n)}, want: want, floats: true,
	}
}

func histogramWorkload(int) workload {
	pixels, want := draw(2000, (*rand.Rand).Uint32), make([]float64, 65)
	for _, p := range pixels {
		luminance := (54*(p&255) + 183*(p>>8&255) + 19*(p>>16&255)) >> 8
		want[luminance/4]++
		want[64] += float64(luminance)
	}
	return workload{groups: [3]int{3}, storage: [][]uint32{pixels, make([]uint32, len(want))}, want: want}
}

func blurWorkload(rows int) workload {
	width, height, weights := 13, 8*rows-2, []float64{1, 4, 6, 4, 1}
	pixels, want := draw(width*height, (*rand.Rand).Uint32), make([]float64, 4*width*height)
	for i := range want {
		for tap := range 25 {
			x, y := min(max(i/4%width+tap%5-2, 0), width-1), min(max(i/4/width+tap/5-2, 0), height-1)
			want[i] += weights[tap%5] * weights[tap/5] / 256 * float64(pixels[y*width+x]>>(i%4*8)&255) / 255
		}
	}
	return workload{
		groups: [3]int{2, rows}, uniform: []uint32{uint32(width), uint32(height)},
		storage: [][]uint32{pixels, make([]uint32, len(want))}, want: want, floats: true,
	}
}

func nbodyWorkload(int) workload {
	const n, dt, softening = 70, 0.125, 0.25
	const mass, velocity, stride = 3, 4, 8
	bodies, want := draw(n*stride, (*rand.Rand).Float32), make([]float64, n*stride)
	for i := 0; i < len(want); i += stride {
		var pull [3]float64
		for other := range slices.Chunk(bodies, stride) {
			d := [3]float64{float64(other[0] - bodies[i]), float64(other[1] - bodies[i+1]), float64(other[2] - bodies[i+2])}
			for axis := range pull {
				pull[axis] += float64(other[mass]) * d[axis] / math.Pow(d[0]*d[0]+d[1]*d[1]+d[2]*d[2]+softening, 1.5)
			}
		}
		for axis := range pull {
			want[i+velocity+axis] = float64(bodies[i+velocity+axis]) + pull[axis]*dt
			want[i+axis] = float64(bodies[i+axis]) + want[i+velocity+axis]*dt
		}
		want[i+mass] = float64(bodies[i+mass])
	}
	return workload{
		groups: [3]int{3}, uniform: floatWords(dt, softening),
		storage: [][]uint32{floatWords(bodies...), make([]uint32, len(want))}, want: want, floats: true,
	}
}

var workloads = map[string]func(rows int) workload{
	"scan": scanWorkload, "matmul": matmulWorkload, "histogram": histogramWorkload, "blur": blurWorkload, "nbody": nbodyWorkload,
}

func (w workload) result() []float64 {
	var numbers []float64
	for _, word := range w.storage[len(w.storage)-1] {
		if numbers = append(numbers, float64(word)); w.floats {
			numbers[len(numbers)-1] = float64(math.Float32frombits(word))
		}
	}
	return numbers
}

func (w workload) verify() error {
	for i, got := range w.result() {
		if got != w.want[i] && (!w.floats || !(math.Abs(got-w.want[i]) < 1e-4)) {
			return fmt.Errorf("%w: number %d is %v, not %v", errWrong, i, got, w.want[i])
		}
	}
	return nil
}

func (w workload) dispatch() simt.Dispatch {
	d := simt.Dispatch{Groups: w.groups, Bindings: []simt.Binding{simt.Bind(0, 0, w.uniform)}}
	for i, words := range w.storage {
		d.Bindings = append(d.Bindings, simt.Bind(0, i+1, words))
	}
	return d
}

func kernelSource(t *testing.T, name string) string {
	t.Helper()
	source, err := os.ReadFile("testdata/" + name + ".wgsl")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func compile(t *testing.T, source string) *simt.Module {
	t.Helper()
	module, err := simt.Compile("test.wgsl", source)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func TestUsualKernelsPass(t *testing.T) {
	for name, load := range workloads {
		module, w := compile(t, kernelSource(t, name)), load(2)
		for _, verify := range []func() error{w.verify, nil} {
			if err := module.Check(t.Context(), simt.Config{}, verify, w.dispatch()); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestUsualKernelsMatchRealDevice(t *testing.T) {
	gpu := webgputest.Open(t, webgpu.Native)
	for name, load := range workloads {
		t.Run(name, func(t *testing.T) {
			source, simulated, actual := kernelSource(t, name), load(1), load(1)
			if strings.Contains(source, "subgroupAdd") && gpu.Info().SubgroupMax == 0 {
				t.Skip("the device has no usable subgroups")
			}
			shader := &device.Shader{Name: name, Source: strings.Replace(source, "fn "+name+"(", "fn main(", 1)}
			for i := range actual.storage {
				if shader.Bindings[i] = device.Read; strings.Contains(source, fmt.Sprintf("@binding(%d) var<storage, read_write>", i+1)) {
					shader.Bindings[i] = device.ReadWrite
				}
			}
			var params device.Params
			copy(params[:], actual.uniform)
			err := errors.Join(webgputest.Dispatch(t, gpu, shader, actual.groups[0], params, actual.storage...),
				compile(t, source).Run(t.Context(), simt.Config{}, simulated.dispatch()))
			simulated.want = actual.result()
			if err := errors.Join(err, actual.verify(), simulated.verify()); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestPlantedBugsAreFound(t *testing.T) {
	for _, test := range []struct {
		kernel, sound, buggy string
		kind                 simt.FaultKind
		report               string
	}{
		{"scan", "polls < MAX_POLLS; polls++", ";", simt.Hang, "does not promise that they run"},
		{"scan", "workgroupBarrier(); // before the next round's writes", "", simt.Race, " of sums["},
		{"matmul", "workgroupBarrier(); // the tiles are full", "", simt.Race, "read of tile_a[0][0], with no workgroupBarrier"},
		{"matmul", "id.xy < vec2(", "id.xy <= vec2(", simt.Race, "write of c["},
		{"histogram", "ids.lane == 0", "ids.thread % 32 == 0", simt.Disagreement, "at widths 4, 8, 16, 64 and 128 under every schedule"},
		{"histogram", "workgroupBarrier(); // the bins are complete", "", simt.Disagreement, "summary.bins["},
		{"blur", "vec2(0), size - 1)", "vec2(0), size)", simt.OutOfBounds, "of sharp, which has 182 elements"},
		{"blur", "i < APRON * APRON", "i <= APRON * APRON", simt.OutOfBounds, "index 144 of cache"},
		{"nbody", "start + thread < count", "start + thread <= count", simt.OutOfBounds, "index 70 of before"},
		{"nbody", "var acceleration = vec3f(0);", "var acceleration = vec3f(0); if id.x >= count { return; }", simt.DivergentBarrier, "barrier"},
	} {
		source := kernelSource(t, test.kernel)
		module, w := compile(t, strings.Replace(source, test.sound, test.buggy, 1)), workloads[test.kernel](2)
		err := module.Check(t.Context(), simt.Config{}, nil, w.dispatch())
		fault, ok := errors.AsType[*simt.Fault](err)
		if !ok || fault.Kind != test.kind || !strings.Contains(err.Error(), test.report) {
			t.Errorf("%s with %q: got %v, want a %v with %q", test.kernel, test.buggy, err, test.kind, test.report)
			continue
		}
		again := module.Run(t.Context(), simt.Config{SubgroupWidth: fault.SubgroupWidth, Schedule: fault.Schedule, Seed: fault.Seed}, w.dispatch())
		if test.kind != simt.Disagreement && fmt.Sprint(again) != err.Error() {
			t.Errorf("first:\n%v\nthen:\n%v", err, again)
		}
	}
}
