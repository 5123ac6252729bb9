package arrowsort_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lanesort/lanesort/arrowsort"
	"github.com/lanesort/lanesort/cpu"
)

const benchRows = 1_000_000

// benchColumns each add one random value.
var benchColumns = map[string]struct {
	dataType arrow.DataType
	add      func(array.Builder, *rand.Rand)
}{
	"id":    {primitive.Int64, func(b array.Builder, r *rand.Rand) { b.(*array.Int64Builder).Append(r.Int64()) }},
	"store": {primitive.Int32, func(b array.Builder, r *rand.Rand) { b.(*array.Int32Builder).Append(r.Int32N(1000)) }},
	"price": {primitive.Float64, func(b array.Builder, r *rand.Rand) { b.(*array.Float64Builder).Append(100 * r.ExpFloat64()) }},
	"amount": {&arrow.Decimal128Type{Precision: 38, Scale: 2}, func(b array.Builder, r *rand.Rand) {
		b.(*array.Decimal128Builder).Append(decimal128.FromI64(int64(1e6 * r.NormFloat64())))
	}},
	"city": {text.String, func(b array.Builder, r *rand.Rand) { b.(*array.StringBuilder).Append(name(r.Uint64N(1000))) }},
	"name": {text.String, func(b array.Builder, r *rand.Rand) { b.(*array.StringBuilder).Append(name(r.Uint64())) }},
}

// name makes 4 to 19 letters from a seed.
func name(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 0))
	letters := make([]byte, 4+r.IntN(16))
	for i := range letters {
		letters[i] = 'a' + byte(r.IntN(26))
	}
	return string(letters)
}

func benchTable(names []string, chunks int, nulls float64) (arrow.Table, []compute.SortKey) {
	r := rand.New(rand.NewPCG(1, 2))
	fields, columns, keys := make([]arrow.Field, len(names)), make([][]arrow.Array, len(names)), make([]compute.SortKey, len(names))
	for i, name := range names {
		column := benchColumns[name]
		fields[i], keys[i].ColumnIndex = arrow.Field{Name: name, Type: column.dataType, Nullable: true}, i
		b := array.NewBuilder(memory.DefaultAllocator, column.dataType)
		for range chunks {
			for range benchRows / chunks {
				if r.Float64() < nulls {
					b.AppendNull()
				} else {
					column.add(b, r)
				}
			}
			columns[i] = append(columns[i], b.NewArray())
		}
	}
	return array.NewTableFromSlice(arrow.NewSchema(fields, nil), columns), keys
}

// BenchmarkIndices takes turns between TableIndices and Arrow's SortIndicesTable.
// Arrow uses one core, so -cpu 1 compares like with like.
func BenchmarkIndices(b *testing.B) {
	for _, names := range [][]string{{"store", "price"}, {"id", "price"}, {"store", "amount"}, {"city", "price"}, {"name", "price"}, {"id"}} {
		for _, form := range []struct {
			name   string
			chunks int
			nulls  float64
		}{{"whole", 1, 0}, {"chunks+nulls", 16, 0.05}} {
			b.Run(fmt.Sprint(strings.Join(names, ","), "/", form.name), func(b *testing.B) {
				table, keys := benchTable(names, form.chunks, form.nulls)
				s := cpu.New(cpu.Config{})
				var ours, arrows time.Duration
				for b.Loop() {
					start := time.Now()
					got, err := arrowsort.TableIndices(b.Context(), s, table, keys)
					middle := time.Now()
					want, arrowErr := compute.SortIndicesTable(b.Context(), table, keys)
					ours, arrows = ours+middle.Sub(start), arrows+time.Since(middle)
					if err != nil || arrowErr != nil || !slices.Equal(got.Values(), want.(*array.Uint64).Values()) {
						b.Fatal("the indices differ: ", err, arrowErr)
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(ours.Seconds()*1e3/float64(b.N), "ms")
				b.ReportMetric(arrows.Seconds()*1e3/float64(b.N), "arrow-ms")
				b.ReportMetric(arrows.Seconds()/ours.Seconds(), "x")
			})
		}
	}
}
