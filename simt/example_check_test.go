package simt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lanesort/lanesort/simt"
)

// Find the barrier that is missing from a kernel which reverses 64 numbers.
func ExampleModule_Check() {
	module, err := simt.Compile("reverse.wgsl", `
		@group(0) @binding(0) var<storage, read_write> data: array<f32>;
		var<workgroup> tile: array<f32, 64>;

		@compute @workgroup_size(64)
		fn main(@builtin(local_invocation_index) i: u32) {
			tile[i] = data[i];
			data[i] = tile[63 - i];
		}`)
	if err != nil {
		log.Fatal(err)
	}
	data := make([]float32, 64)
	dispatch := simt.Dispatch{Groups: [3]int{1, 1, 1}, Bindings: []simt.Binding{simt.Bind(0, 0, data)}}
	fmt.Println(module.Check(context.Background(), simt.Config{}, nil, dispatch))
	// Output:
	// simt: Race in kernel main: write of tile[32], with no workgroupBarrier since another invocation's read
	// 	reverse.wgsl:7: workgroup 0, invocation 32 (lane 0)
	// 	reverse.wgsl:8: workgroup 0, invocation 31 (lane 31)
	// 	replay with SubgroupWidth: 32, Schedule: simt.InOrder, Seed: 0
}
