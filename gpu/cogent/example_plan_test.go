//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package cogent_test

import (
	"fmt"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu/cogent"
)

// The fragments of each tile are put in order of depth, which a shader wrote as f16.
func ExamplePlan_segments() {
	p := newProgram()
	defer p.close()
	const half, one, two, three = 0x3800, 0x3C00, 0x4000, 0x4200
	depths := newArray(p, []uint16{three, half, two, one})
	plan, err := cogent.NewPlan[uint16](p.sorter, 4, lanesort.Segments([]int{0, 3, 4}), lanesort.Float16())
	check(err)

	p.frame(func(encoder *wgpu.CommandEncoder) error { return plan.Record(encoder, depths.lent, 4) })
	fmt.Printf("%X\n", depths.read(p)) // [3800 4000 4200 3C00]
}

// Particles are drawn from far to near through an index buffer, and do not move.
func ExamplePermPlan() {
	p := newProgram()
	defer p.close()
	depths, indices := newArray(p, []float32{2.5, 9, 0.5}), newArray(p, make([]uint32, 3))
	plan, err := cogent.NewPermPlan[float32](p.sorter, 3, lanesort.Descending())
	check(err)

	p.frame(func(encoder *wgpu.CommandEncoder) error { return plan.Record(encoder, depths.lent, indices.lent, 3) })
	fmt.Println(indices.read(p)) // [1 0 2]
}

// Each of two tiles keeps the two nearest of three lights.
func ExampleTopKPlan() {
	p := newProgram()
	defer p.close()
	distances := newArray(p, []float32{5, 1, 3, 2, 8, 4})
	nearest, lights := newArray(p, make([]float32, 4)), newArray(p, make([]uint32, 4))
	plan, err := cogent.NewTopKPlan[float32](p.sorter, 6, 2, lanesort.Axis([]int{2, 3}, 1))
	check(err)

	p.frame(func(encoder *wgpu.CommandEncoder) error {
		return plan.Record(encoder, distances.lent, nearest.lent, lights.lent, 6)
	})
	fmt.Println(nearest.read(p), lights.read(p)) // [1 3 2 4] [1 2 0 2]
}

// Draws are grouped by the pipeline in their top bit.
func ExampleMultisplitPlan() {
	p := newProgram()
	defer p.close()
	draws := newArray(p, []uint32{0x8000_0007, 9, 0x8000_0002, 4})
	grouped, offsets := newArray(p, make([]uint32, 4)), newArray(p, make([]uint32, 2+1))
	plan, err := cogent.NewMultisplitPlan(p.sorter, 4, lanesort.BitField[uint32](31, 32))
	check(err)

	p.frame(func(encoder *wgpu.CommandEncoder) error {
		return plan.Record(encoder, draws.lent, grouped.lent, offsets.lent, 4)
	})
	fmt.Printf("%X %d\n", grouped.read(p), offsets.read(p)) // [9 4 80000007 80000002] [0 2 4]
}

// Meshes are grouped into three levels of detail, by their distance.
func ExampleMultisplitPairsPlan() {
	p := newProgram()
	defer p.close()
	distances, meshes := newArray(p, []float32{250, 3, 40, 8}), newArray(p, []uint32{0, 1, 2, 3})
	groupedDistances, groupedMeshes := newArray(p, make([]float32, 4)), newArray(p, make([]uint32, 4))
	offsets := newArray(p, make([]uint32, 3+1))
	plan, err := cogent.NewMultisplitPairsPlan[float32, uint32](p.sorter, 4, lanesort.Splitters([]float32{10, 100}))
	check(err)

	p.frame(func(encoder *wgpu.CommandEncoder) error {
		return plan.Record(encoder, distances.lent, groupedDistances.lent, meshes.lent, groupedMeshes.lent, offsets.lent, 4)
	})
	fmt.Println(groupedMeshes.read(p), offsets.read(p)) // [1 3 2 0] [0 2 3 4]
}

// A ray tracer shades its hits by material, and within each from near to far.
func ExampleComparatorPlan() {
	p := newProgram()
	defer p.close()
	type Hit struct {
		Material uint32
		Depth    float32
	}
	hits := newArray(p, []Hit{{2, 0.5}, {1, 9}, {1, 4}})
	plan, err := cogent.NewComparatorPlan(p.sorter, 3, lanesort.Comparator[Hit]{WGSL: `
		struct Element { material: u32, depth: f32 }
		fn less(a: Element, b: Element) -> bool {
			return a.material < b.material || (a.material == b.material && a.depth < b.depth);
		}`})
	check(err)

	p.frame(func(encoder *wgpu.CommandEncoder) error { return plan.Record(encoder, hits.lent, 3) })
	fmt.Println(hits.read(p)) // [{1 4} {1 9} {2 0.5}]
}

// A program has a device, and has lent it.
type program struct {
	device *wgpu.Device
	sorter *cogent.Sorter
}

func newProgram() program {
	adapter, device, err := openDevice()
	check(err)
	defer adapter.Release()
	sorter, err := cogent.New(device, cogent.Config{Adapter: adapter})
	check(err)
	return program{device, sorter}
}

func (p program) frame(record func(*wgpu.CommandEncoder) error) {
	encoder, err := p.device.CreateCommandEncoder(nil)
	check(err)
	defer encoder.Release()
	check(record(encoder))
	check(submit(p.device, encoder))
}

func (p program) close() {
	check(p.sorter.Close())
	p.device.Release()
}

// An array is a buffer of the program's, and its loan.
type array[T any] struct {
	buffer *wgpu.Buffer
	lent   *cogent.Buffer[T]
}

func newArray[T any](p program, data []T) array[T] {
	buffer, err := newBuffer(p.device, data)
	check(err)
	lent, err := cogent.Lend[T](p.sorter, buffer)
	check(err)
	return array[T]{buffer, lent}
}

func (a array[T]) read(p program) []T {
	data, err := readBack[T](p.device, a.buffer)
	check(err)
	return data
}
