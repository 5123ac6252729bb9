package simt_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/x448/float16"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/simt"
)

// A usualOrder is a comparator as a user would write it.
type usualOrder struct {
	name, wgsl string
	sort       func(ctx context.Context, s lanesort.Sorter, n int) error
}

func usual[T any](name, wgsl string, compare func(a, b *T) int, draw func(*rand.Rand) T) usualOrder {
	return usualOrder{name, wgsl, func(ctx context.Context, s lanesort.Sorter, n int) error {
		source, x := rand.New(rand.NewPCG(uint64(n), 9)), make([]T, n)
		for i := range x {
			x[i] = draw(source)
		}
		sorted := slices.SortedStableFunc(slices.Values(x), func(a, b T) int { return compare(&a, &b) })
		if err := lanesort.SortWith(ctx, s, x, lanesort.Comparator[T]{Compare: compare, WGSL: wgsl}); err != nil {
			return err
		}
		got, errGot := binary.Append(nil, binary.NativeEndian, x)
		want, errWant := binary.Append(nil, binary.NativeEndian, sorted)
		if !bytes.Equal(got, want) {
			return errWrong
		}
		return errors.Join(errGot, errWant)
	}}
}

type (
	vec3     = [3]float32
	particle struct {
		Position vec3
		Material uint32
	}
	box struct {
		Low, High particle // whose Material is padding
		ID        [4]uint32
	}
	trade struct {
		Time  int64
		Price float64
	}
	detection struct {
		Score, Class uint16
		ID           uint32
	}
	weight struct {
		Sum, Count float32
		ID         uint32
	}
)

// onSphere draws points whose distances from the origin differ only by rounding.
func onSphere(source *rand.Rand) particle {
	x, y, z := source.NormFloat64(), source.NormFloat64(), source.NormFloat64()
	scale := 7 / math.Sqrt(x*x+y*y+z*z)
	return particle{vec3{float32(x * scale), float32(y * scale), float32(z * scale)}, source.Uint32N(3)}
}

func dot(p, q vec3) float32 { return float32(p[0]*q[0]) + float32(p[1]*q[1]) + float32(p[2]*q[2]) }

func by[T any, K cmp.Ordered](key func(*T) K) func(a, b *T) int {
	return func(a, b *T) int { return cmp.Compare(key(a), key(b)) }
}

func oddFloat(source *rand.Rand) float32 { return math.Float32frombits(oftenTying(source, 0, 0)) }

const particleWGSL = "struct Element { position: vec3f, material: u32 }\n"

var usualOrders = []usualOrder{
	usual("material, then squared distance", particleWGSL+`
		fn less(a: Element, b: Element) -> bool {
			if a.material != b.material { return a.material < b.material; }
			return dot(a.position, a.position) < dot(b.position, b.position);
		}`,
		func(a, b *particle) int {
			return cmp.Or(cmp.Compare(a.Material, b.Material), cmp.Compare(dot(a.Position, a.Position), dot(b.Position, b.Position)))
		}, onSphere),

	usual("back to front", particleWGSL+`
		const view = mat4x4f(0.6, 0.8, 0, 0, -0.8, 0.6, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
		fn depth(e: Element) -> f32 { return length((view * vec4(e.position, 1)).xyz); }
		fn less(a: Element, b: Element) -> bool { return depth(a) > depth(b); }`,
		by(func(p *particle) float32 {
			seen := vec3{dot(vec3{0.6, -0.8}, p.Position), dot(vec3{0.8, 0.6}, p.Position), p.Position[2]}
			return -float32(math.Sqrt(float64(dot(seen, seen))))
		}), onSphere),

	usual("Morton order of centres", `
		struct Box { low: vec3<f32>, high: vec3<f32> }
		struct Element { bounds: Box, id: u32 }
		override cells = 8.0;
		fn cell(e: Element) -> vec3u { return vec3u(clamp((e.bounds.low + e.bounds.high) / 2 + cells, vec3(0), vec3(15))); }
		fn less(a: Element, b: Element) -> bool {
			let p = cell(a); let q = cell(b);
			var axis = 0;
			for (var i = 1; i < 3; i++) {
				if countLeadingZeros(p[i] ^ q[i]) < countLeadingZeros(p[axis] ^ q[axis]) { axis = i; }
			}
			return p[axis] < q[axis];
		}`,
		by(func(b *box) (code uint32) {
			for bit := 3; bit >= 0; bit-- {
				for axis := range 3 {
					code = code<<1 | uint32((b.Low.Position[axis]+b.High.Position[axis])/2+8)>>bit&1
				}
			}
			return code
		}), func(source *rand.Rand) box {
			return box{onSphere(source), onSphere(source), [4]uint32{source.Uint32(), 1, 2, 3}}
		}),

	usual("a mean", `struct Element { sum: f32, count: f32, id: u32 }
		fn less(a: Element, b: Element) -> bool { return a.sum / a.count < b.sum / b.count; }`,
		by(func(w *weight) float32 { return w.Sum / w.Count }),
		func(source *rand.Rand) weight {
			count := float32(1 + source.IntN(1000))
			return weight{count * pick[float32](source, 0.1, 0.7, -3), count, source.Uint32()}
		}),

	usual("floats with NaNs", `alias Element = vec2f;
		fn before(x: f32, y: f32) -> bool { return x < y || (x != x && y == y); }
		fn less(a: Element, b: Element) -> bool { return before(a.x, b.x) || (!before(b.x, a.x) && before(b.y, a.y)); }`,
		func(a, b *[2]float32) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(b[1], a[1])) },
		func(source *rand.Rand) [2]float32 { return [2]float32{oddFloat(source), oddFloat(source)} }),

	usual("64-bit fields", `struct Element { time: vec2u, price: vec2u }
		fn below(x: vec2u, y: vec2u) -> bool { return x.y < y.y || (x.y == y.y && x.x < y.x); }
		fn less(a: Element, b: Element) -> bool {
			const sign = vec2(0, 1u << 31);
			if any(a.time != b.time) { return below(a.time ^ sign, b.time ^ sign); }
			return below(b.price, a.price); // prices are positive
		}`,
		func(a, b *trade) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(b.Price, a.Price)) },
		func(source *rand.Rand) trade { return trade{(source.Int64N(9) - 4) << 31, source.ExpFloat64()} }),

	usual("half floats", `enable f16;
		struct Element { score: f16, @align(4) id: u32 }
		fn less(a: Element, b: Element) -> bool { return abs(a.score) > abs(b.score); }`,
		by(func(d *detection) float32 { return -float16.Frombits(d.Score &^ 0x8000).Float32() }),
		func(source *rand.Rand) detection {
			return detection{float16.Fromfloat32(float32(math.Pow(source.NormFloat64()/9, 3))).Bits(), uint16(source.Uint32()), source.Uint32()}
		}),

	usual("names in either case", `struct Element { name: array<u32, 32> }
		fn letter(e: ptr<function, Element>, i: u32) -> u32 {
			let c = extractBits(e.name[i / 4], 8 * (i % 4), 8);
			return select(c, c + 32, c >= 65 && c <= 90);
		}
		fn less(a: Element, b: Element) -> bool {
			var x = a; var y = b; var i = 0u;
			while i < 127 && letter(&x, i) == letter(&y, i) && letter(&x, i) != 0 { i++; }
			return letter(&x, i) < letter(&y, i);
		}`,
		by(func(name *[128]byte) string { return string(bytes.ToLower(name[:])) }),
		func(source *rand.Rand) (name [128]byte) {
			for i := range source.IntN(7) {
				name[i] = "aAbB_"[source.IntN(5)]
			}
			return name
		}),

	usual("priorities from a table", `alias Element = u32;
		const priority = array(2, 0, 3, 1);
		fn cost(e: Element) -> i32 {
			switch e >> 30 {
				case 0, 3 { return priority[e & 3]; }
				default { return -i32(countOneBits(e)); }
			}
		}
		fn less(a: Element, b: Element) -> bool { return cost(a) < cost(b); }`,
		by(func(e *uint32) int {
			if *e>>30%3 == 0 {
				return []int{2, 0, 3, 1}[*e&3]
			}
			return -bits.OnesCount32(*e)
		}), (*rand.Rand).Uint32),
}

func TestUsualComparators(t *testing.T) {
	for i, order := range usualOrders {
		s := open(t, simt.Config{SubgroupWidth: widths[i%len(widths)], Schedule: schedules[i%len(schedules)], Tuning: lanesort.Tuning{BlockSize: 32, KeysPerThread: 1}})
		if err := order.sort(t.Context(), s, 100); err != nil || s.Stats().Kernels["merge_pass"] == 0 {
			t.Errorf("%s: %v, after %v", order.name, err, s.Stats().Kernels)
		}
	}
}

// forgetful never leaves its loop for elements that share a first word.
var forgetful = usual("", `alias Element = vec2u;
	fn less(a: Element, b: Element) -> bool { var i = 0; while i < 1 && a[i] == b[i] {} return a[i] < b[i]; }`,
	func(a, b *[2]uint32) int { return slices.Compare(a[:], b[:]) },
	func(source *rand.Rand) [2]uint32 { return [2]uint32{source.Uint32N(2), source.Uint32()} })

func TestEndlessLoopOnlyDisagrees(t *testing.T) {
	if err := forgetful.sort(t.Context(), open(t, simt.Config{}), 8); !errors.Is(err, lanesort.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

// deviceSorter hides the kind of each error, so that no call turns to the CPU.
type deviceSorter struct{ *driver.Driver }

func (s deviceSorter) Info() lanesort.Info { return s.Describe("gpu") }

func (s deviceSorter) Do(ctx context.Context, j *lanesort.Job) error {
	if err := s.Driver.Do(ctx, j); err != nil {
		return errors.New(err.Error())
	}
	return nil
}

func TestUsualComparatorsOnDevice(t *testing.T) {
	if drawnTasks(0) == 0 {
		t.Skip("compiles many kernels; set LANESORT_TRIALS")
	}
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		d, err := driver.New(webgputest.Open(t, runtime), driver.Config{})
		if err != nil {
			t.Fatal(err)
		}
		if err := forgetful.sort(t.Context(), deviceSorter{d}, 5000); !errors.Is(err, lanesort.ErrInvalid) {
			t.Errorf("an endless loop gives %v", err)
		}
		for _, order := range usualOrders {
			t.Run(order.name, func(t *testing.T) {
				if err := order.sort(t.Context(), deviceSorter{d}, 20_000); err != nil {
					t.Error(err)
				}
			})
		}
	})
}
