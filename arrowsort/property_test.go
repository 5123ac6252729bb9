package arrowsort_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"pgregory.net/rapid"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/arrowsort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/simt"
)

// A trial is a table, and the keys to sort it by.
type trial struct {
	table arrow.Table
	batch arrow.RecordBatch // the same, in one piece
	plain arrow.RecordBatch // the same, in types that Arrow sorts
	keys  []compute.SortKey
}

func newTrial(seed uint64, rows, chunks int, types ...arrow.DataType) (tr trial) {
	g := generator{rand.New(rand.NewPCG(seed, 1))}
	var fields, plainFields []arrow.Field
	var columns [][]arrow.Array
	var whole, plainWhole []arrow.Array
	for i, t := range types {
		cells := g.cells(t, rows)
		fields = append(fields, arrow.Field{Name: fmt.Sprint("c", i), Type: t, Nullable: true})
		plainFields = append(plainFields, arrow.Field{Name: fields[i].Name, Type: plain(t), Nullable: true})
		columns = append(columns, g.chunks(t, cells, 1+g.IntN(chunks)))
		whole, plainWhole = append(whole, g.slice(t, cells)), append(plainWhole, g.array(plain(t), cells))
	}
	for _, i := range g.Perm(len(types)) {
		key := compute.SortKey{ColumnIndex: i, FloatTotalOrder: g.IntN(3) == 0}
		if g.IntN(2) == 0 {
			key.Order = compute.SortOrderDescending
		}
		if g.IntN(2) == 0 {
			key.NullPlacement = compute.SortNullsAtStart
		}
		tr.keys = append(tr.keys, key)
	}
	schema := arrow.NewSchema(fields, nil)
	tr.table, tr.batch = array.NewTableFromSlice(schema, columns), array.NewRecordBatch(schema, whole, int64(rows))
	tr.plain = array.NewRecordBatch(arrow.NewSchema(plainFields, nil), plainWhole, int64(rows))
	return tr
}

// A tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// checked returns a context whose allocator must be empty when t ends.
func checked(t tester) context.Context {
	allocator := memory.NewCheckedAllocator(memory.DefaultAllocator)
	t.Cleanup(func() {
		if n := allocator.CurrentAlloc(); n != 0 {
			t.Fatalf("%d bytes were never released", n)
		}
	})
	return compute.WithAllocator(t.Context(), allocator)
}

// result returns a function that takes the results of a call, and releases the first when t ends.
func result[T interface{ Release() }](t tester) func(T, error) T {
	return func(value T, err error) T {
		if t.Helper(); err != nil {
			t.Fatalf("%v", err)
		}
		t.Cleanup(value.Release)
		return value
	}
}

func expectIndices(t tester, what string, got *array.Uint64, want []uint64) {
	if t.Helper(); !slices.Equal(got.Values(), want) {
		t.Fatalf("%s gave\n%.1000s\nwant\n%.1000s", what, got, fmt.Sprint(want))
	}
}

// texts prints each value of some chunks.
func texts(chunks ...arrow.Array) (all []string) {
	for _, chunk := range chunks {
		if extension, ok := chunk.(array.ExtensionArray); ok {
			chunk = extension.Storage()
		}
		for i := range chunk.Len() {
			all = append(all, chunk.ValueStr(i))
		}
	}
	return all
}

func expectMoved(t tester, what string, from arrow.Array, order []uint64, got ...arrow.Array) {
	t.Helper()
	before, after := texts(from), texts(got...)
	if len(after) != len(order) || !arrow.TypeEqual(got[0].DataType(), from.DataType()) {
		t.Fatalf("%s gave %d of %s, want %d of %s", what, len(after), got[0].DataType(), len(order), from.DataType())
	}
	for i, row := range order {
		if after[i] != before[row] {
			t.Fatalf("%s of %s has %q in row %d, want %q", what, from.DataType(), after[i], i, before[row])
		}
	}
}

func (tr trial) arrowsOrder(t tester, keys []compute.SortKey) []uint64 {
	return result[arrow.Array](t)(compute.SortIndicesRecordBatch(t.Context(), tr.plain, keys)).(*array.Uint64).Values()
}

func (tr trial) checkIndices(t tester, s lanesort.Sorter) {
	ctx, indices, first := checked(t), result[*array.Uint64](t), tr.keys[0]
	want := tr.arrowsOrder(t, tr.keys)
	expectIndices(t, "TableIndices", indices(arrowsort.TableIndices(ctx, s, tr.table, tr.keys)), want)
	expectIndices(t, "RecordBatchIndices", indices(arrowsort.RecordBatchIndices(ctx, s, tr.batch, tr.keys)), want)
	want = tr.arrowsOrder(t, tr.keys[:1])
	expectIndices(t, "ChunkedIndices", indices(arrowsort.ChunkedIndices(ctx, s, tr.table.Column(first.ColumnIndex).Data(), first)), want)
	expectIndices(t, "ArrayIndices", indices(arrowsort.ArrayIndices(ctx, s, tr.batch.Column(first.ColumnIndex), first)), want)
}

func (tr trial) checkCopies(t tester, s lanesort.Sorter) {
	ctx, first := checked(t), tr.keys[0]
	order := tr.arrowsOrder(t, tr.keys)
	table := result[arrow.Table](t)(arrowsort.Table(ctx, s, tr.table, tr.keys))
	batch := result[arrow.RecordBatch](t)(arrowsort.RecordBatch(ctx, s, tr.batch, tr.keys))
	for i, from := range tr.batch.Columns() {
		expectMoved(t, "Table", from, order, table.Column(i).Data().Chunks()...)
		expectMoved(t, "RecordBatch", from, order, batch.Column(i))
	}
	order, from := tr.arrowsOrder(t, tr.keys[:1]), tr.batch.Column(first.ColumnIndex)
	chunked := result[*arrow.Chunked](t)(arrowsort.Chunked(ctx, s, tr.table.Column(first.ColumnIndex).Data(), first))
	expectMoved(t, "Chunked", from, order, chunked.Chunks()...)
	expectMoved(t, "Array", from, order, result[arrow.Array](t)(arrowsort.Array(ctx, s, from, first)))
}

func drawTrial(t *rapid.T, mostRows int, first arrow.DataType, others []arrow.DataType) trial {
	types := append([]arrow.DataType{first}, rapid.SliceOfN(rapid.SampledFrom(others), 0, 3).Draw(t, "types")...)
	return newTrial(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, mostRows).Draw(t, "rows"), 5, types...)
}

func TestIndicesEqualArrows(t *testing.T) {
	for _, dataType := range allTypes {
		t.Run(dataType.String(), rapid.MakeCheck(func(t *rapid.T) {
			drawTrial(t, 600, dataType, allTypes).checkIndices(t, cpu.New(cpu.Config{}))
		}))
	}
}

func TestSortedCopies(t *testing.T) {
	for _, dataType := range allTypes {
		t.Run(dataType.String(), rapid.MakeCheck(func(t *rapid.T) {
			drawTrial(t, 40, dataType, []arrow.DataType{primitive.Int8}).checkCopies(t, cpu.New(cpu.Config{}))
		}))
	}
}

// Arrow merges the chunks of a table, which is other code than its sort of a batch.
func TestIndicesEqualArrowsOfTables(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := drawTrial(t, 600, rapid.SampledFrom(sharedTypes).Draw(t, "type"), sharedTypes)
		for i, key := range tr.keys {
			if arrow.IsFloating(tr.batch.Column(key.ColumnIndex).DataType().ID()) && (key.Order == compute.SortOrderDescending) != (key.NullPlacement == compute.SortNullsAtStart) {
				tr.keys[i].FloatTotalOrder = true // see TestNaNsLieBesideNullsInAnyChunks
			}
		}
		want := result[arrow.Array](t)(compute.SortIndicesTable(t.Context(), tr.table, tr.keys))
		got := result[*array.Uint64](t)(arrowsort.TableIndices(t.Context(), cpu.New(cpu.Config{}), tr.table, tr.keys))
		expectIndices(t, "TableIndices", got, want.(*array.Uint64).Values())
	})
}

func TestRowsThatWorkersShare(t *testing.T) {
	s := cpu.New(cpu.Config{Workers: 4})
	for i, types := range [][]arrow.DataType{
		{fixed.Boolean, text.String, primitive.Float64},
		{dictionaryOf(primitive.Int32, text.String), &arrow.Decimal128Type{Precision: 38}, text.StringView},
	} {
		newTrial(uint64(i), 2*arrowsort.Grain+77, 9, types...).checkIndices(t, s)
	}
}

func checkEveryType(t *testing.T, s lanesort.Sorter, rows int) {
	for i, dataType := range allTypes {
		t.Run(dataType.String(), func(t *testing.T) {
			newTrial(uint64(i), rows, 4, dataType, allTypes[(7*i+3)%len(allTypes)]).checkIndices(t, s)
		})
	}
}

func TestSimulatedDevice(t *testing.T) {
	s, err := simt.New(simt.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if checkEveryType(t, s, 150); s.Stats().Dispatches == 0 {
		t.Error("the device did no work")
	}
}
