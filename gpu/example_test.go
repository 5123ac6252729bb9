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
