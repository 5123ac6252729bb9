package arrowsort_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lanesort/lanesort/arrowsort"
	"github.com/lanesort/lanesort/cpu"
)

func ExampleRecordBatch() {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "city", Type: arrow.BinaryTypes.String},
		{Name: "price", Type: arrow.PrimitiveTypes.Float64, Nullable: true},
	}, nil)
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[
		{"city": "Oslo", "price": null}, {"city": "Oslo", "price": 4.5},
		{"city": "Lima", "price": 2}, {"city": "Oslo", "price": 12}]`))
	if err != nil {
		fmt.Println(err)
		return
	}
	defer batch.Release()

	s := cpu.New(cpu.Config{})
	defer s.Close()
	sorted, err := arrowsort.RecordBatch(context.Background(), s, batch, []compute.SortKey{
		{ColumnIndex: 0},
		{ColumnIndex: 1, Order: compute.SortOrderDescending},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer sorted.Release()
	fmt.Println(sorted.Column(0), sorted.Column(1))
	// Output: ["Lima" "Oslo" "Oslo" "Oslo"] [2 12 4.5 (null)]
}
