package gpu_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
)

// A renderer draws its splats from far to near. Only some are visible in each
// frame, and their count is on the device too.
func ExamplePairsPlan() {
	sorter := orExit(gpu.New(gpu.Config{AllowSoftware: true}))
	defer sorter.Close() // also releases the buffers and the plan

	const capacity = 1000
	depths, ids := orExit(gpu.NewBuffer[float32](sorter, capacity)), orExit(gpu.NewBuffer[uint32](sorter, capacity))
	visible := orExit(gpu.NewBuffer[uint32](sorter, 1))
	plan := orExit(gpu.NewPairsPlan[float32, uint32](sorter, capacity, lanesort.Descending()))

	// Each frame:
	ctx := context.Background()
	exitOn(depths.Upload(ctx, []float32{1.5, 9, 4, 99}))
	exitOn(ids.Upload(ctx, []uint32{0, 1, 2, 3}))
	exitOn(visible.Upload(ctx, []uint32{3}))
	exitOn(plan.SortIndirect(ctx, depths, ids, visible))

	fmt.Println(download(ids)[:4]) // [1 2 0 3]
}

// Each row of a matrix of half floats is sorted by itself.
func ExamplePlan_axis() {
	sorter := orExit(gpu.New(gpu.Config{AllowSoftware: true}))
	defer sorter.Close()

	const minusTwo, half, one, two = 0xC000, 0x3800, 0x3C00, 0x4000
	matrix := upload(sorter, []uint16{two, minusTwo, one, one, two, half})
	plan := orExit(gpu.NewPlan[uint16](sorter, matrix.Len(), lanesort.Axis([]int{2, 3}, 1), lanesort.Float16()))

	exitOn(plan.Sort(context.Background(), matrix, matrix.Len()))
	fmt.Printf("%X\n", download(matrix)) // [C000 3C00 4000 3800 3C00 4000]
}

// The neighbours of each vertex of a graph are put in order.
func ExamplePlan_segments() {
	sorter := orExit(gpu.New(gpu.Config{AllowSoftware: true}))
	defer sorter.Close()

	firstEdges, neighbours := []int{0, 3, 3, 5, 6}, upload(sorter, []uint32{3, 1, 2, 3, 0, 1})
	plan := orExit(gpu.NewPlan[uint32](sorter, neighbours.Len(), lanesort.Segments(firstEdges)))

	exitOn(plan.Sort(context.Background(), neighbours, neighbours.Len()))
	fmt.Println(download(neighbours)) // [1 2 3 0 3 1]
}

// An index is built on a column of UUIDs, which stays as it is.
func ExamplePermPlan() {
	sorter := orExit(gpu.New(gpu.Config{AllowSoftware: true}))
	defer sorter.Close()

	ids := upload(sorter, [][16]byte{{0xF0}, {0x0A, 15: 2}, {0x0A, 15: 1}})
	index := orExit(gpu.NewBuffer[uint32](sorter, ids.Len()))
	plan := orExit(gpu.NewPermPlan[[16]byte](sorter, ids.Len()))

	exitOn(plan.Sort(context.Background(), ids, index, ids.Len()))
	fmt.Println(download(index)) // [2 1 0]
}

// A language model keeps the two likeliest tokens for each sequence of a batch.
func ExampleTopKPlan() {
	sorter := orExit(gpu.New(gpu.Config{AllowSoftware: true}))
	defer sorter.Close()

	const batch, vocabulary, k = 2, 4, 2
	logits := upload(sorter, []float32{0.5, 3, -1, 2, 7, 0, 7, 1})
	best, tokens := orExit(gpu.NewBuffer[float32](sorter, batch*k)), orExit(gpu.NewBuffer[uint32](sorter, batch*k))
	plan := orExit(gpu.NewTopKPlan[float32](sorter, logits.Len(), k, lanesort.Axis([]int{batch, vocabulary}, 1), lanesort.Descending()))

	exitOn(plan.Select(context.Background(), logits, best, tokens, logits.Len()))
	fmt.Println(download(best), download(tokens)) // [3 2 7 7] [1 3 0 2]
}

// Hashes are partitioned on their two low bits, ahead of a join.
func ExampleMultisplitPlan() {
	sorter := orExit(gpu.New(gpu.Config{AllowSoftware: true}))
	defer sorter.Close()

	hashes := upload(sorter, []uint32{7, 4, 9, 3, 8})
	grouped, offsets := orExit(gpu.NewBuffer[uint32](sorter, hashes.Len())), orExit(gpu.NewBuffer[uint32](sorter, 4+1))
	plan := orExit(gpu.NewMultisplitPlan(sorter, hashes.Len(), lanesort.BitField[uint32](0, 2)))

	exitOn(plan.Split(context.Background(), hashes, grouped, offsets, hashes.Len()))
	fmt.Println(download(grouped), download(offsets)) // [4 8 9 7 3] [0 2 3 3 5]
}

// Meshes are grouped into three levels of detail, by their distance.
func ExampleMultisplitPairsPlan() {
	sorter := orExit(gpu.New(gpu.Config{AllowSoftware: true}))
	defer sorter.Close()

	const n = 4
	distances, meshes := upload(sorter, []float32{250, 3, 40, 8}), upload(sorter, []uint32{0, 1, 2, 3})
	groupedDistances, groupedMeshes := orExit(gpu.NewBuffer[float32](sorter, n)), orExit(gpu.NewBuffer[uint32](sorter, n))
	offsets := orExit(gpu.NewBuffer[uint32](sorter, 3+1))
	plan := orExit(gpu.NewMultisplitPairsPlan[float32, uint32](sorter, n, lanesort.Splitters([]float32{10, 100})))

	exitOn(plan.Split(context.Background(), distances, groupedDistances, meshes, groupedMeshes, offsets, n))
	fmt.Println(download(groupedMeshes), download(offsets)) // [1 3 2 0] [0 2 3 4]
}

// A ray tracer shades its hits by material, and within each from near to far.
func ExampleComparatorPlan() {
	sorter := orExit(gpu.New(gpu.Config{AllowSoftware: true}))
	defer sorter.Close()

	type Hit struct {
		Material uint32
		Depth    float32
	}
	hits := upload(sorter, []Hit{{2, 0.5}, {1, 9}, {1, 4}})
	plan := orExit(gpu.NewComparatorPlan(sorter, hits.Len(), lanesort.Comparator[Hit]{WGSL: `
		struct Element { material: u32, depth: f32 }
		fn less(a: Element, b: Element) -> bool {
			return a.material < b.material || (a.material == b.material && a.depth < b.depth);
		}`}))

	exitOn(plan.Sort(context.Background(), hits, hits.Len()))
	fmt.Println(download(hits)) // [{1 4} {1 9} {2 0.5}]
}

func upload[T any](sorter *gpu.Sorter, data []T) *gpu.Buffer[T] {
	buffer := orExit(gpu.NewBuffer[T](sorter, len(data)))
	exitOn(buffer.Upload(context.Background(), data))
	return buffer
}

func download[T any](buffer *gpu.Buffer[T]) []T {
	data := make([]T, buffer.Len())
	exitOn(buffer.Download(context.Background(), data))
	return data
}

func orExit[T any](value T, err error) T {
	exitOn(err)
	return value
}

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
