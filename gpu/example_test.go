package gpu_test

import (
	"context"
	"fmt"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
)

func ExampleAuto() {
	sorter := gpu.Auto(gpu.Config{})
	defer sorter.Close()

	keys := []float64{2.5, -1, 0.5}
	if err := lanesort.Keys(context.Background(), sorter, keys); err != nil {
		panic(err)
	}
	fmt.Println(keys, "on the", sorter.Info().Backend)
	// Output: [-1 0.5 2.5] on the cpu
}

func ExampleNew() {
	sorter, err := gpu.New(gpu.Config{AllowSoftware: true})
	if err != nil {
		fmt.Println(err) // says what to install
		return
	}
	defer sorter.Close()

	ages, names := []uint32{41, 7, 23}, []string{"oak", "birch", "elm"}
	if err := lanesort.Pairs(context.Background(), sorter, ages, names); err != nil {
		panic(err)
	}
	fmt.Println(ages, names) // [7 23 41] [birch elm oak]
}

// A renderer draws its splats from far to near. Only some are visible in each
// frame, and their count is on the device too.
func ExamplePairsPlan() {
	check := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	ctx := context.Background()
	sorter, err := gpu.New(gpu.Config{AllowSoftware: true})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer sorter.Close() // also releases the buffers and the plan

	const capacity = 1000
	depths, err := gpu.NewBuffer[float32](sorter, capacity)
	check(err)
	ids, err := gpu.NewBuffer[uint32](sorter, capacity)
	check(err)
	visible, err := gpu.NewBuffer[uint32](sorter, 1)
	check(err)
	plan, err := gpu.NewPairsPlan[float32, uint32](sorter, capacity, lanesort.Descending())
	check(err)

	// Each frame:
	check(depths.Upload(ctx, []float32{1.5, 9, 4, 99}))
	check(ids.Upload(ctx, []uint32{0, 1, 2, 3}))
	check(visible.Upload(ctx, []uint32{3}))
	check(plan.SortIndirect(ctx, depths, ids, visible))

	order := make([]uint32, 4)
	check(ids.Download(ctx, order))
	fmt.Println(order) // [1 2 0 3]
}
