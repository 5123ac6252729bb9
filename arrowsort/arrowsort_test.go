package arrowsort_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/arrowsort"
	"github.com/lanesort/lanesort/cpu"
)

var onCPU = cpu.New(cpu.Config{})

func fromJSON(t *testing.T, dataType arrow.DataType, values string) arrow.Array {
	t.Helper()
	a, _, err := array.FromJSON(memory.DefaultAllocator, dataType, strings.NewReader(values))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func fromValues[T arrow.NumericType](values ...T) arrow.Array {
	buffers := []*memory.Buffer{nil, memory.NewBufferBytes(arrow.GetBytes(values))}
	return array.MakeFromData(array.NewData(arrow.GetDataType[T](), len(values), buffers, nil, 0, 0))
}

func chunked(chunks ...arrow.Array) *arrow.Chunked {
	return arrow.NewChunked(chunks[0].DataType(), chunks)
}

// batchOf names its columns c0, c1 and so on.
func batchOf(rows int, columns ...arrow.Array) arrow.RecordBatch {
	var fields []arrow.Field
	for i, column := range columns {
		fields = append(fields, arrow.Field{Name: fmt.Sprint("c", i), Type: column.DataType(), Nullable: true})
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), columns, int64(rows))
}

func expectError(t *testing.T, got, want error, words string) {
	t.Helper()
	if !errors.Is(got, want) || !strings.Contains(got.Error(), words) {
		t.Errorf("got %v, want %v with %q", got, want, words)
	}
}

// Arrow documents this order and gives it for one chunk, but its merge of chunks takes NaN as the largest number.
func TestNaNsLieBesideNullsInAnyChunks(t *testing.T) {
	values := chunked(fromValues(math.NaN(), 1), fromValues(3, math.NaN()), fromJSON(t, primitive.Float64, "[null, 2]"))
	for key, want := range map[compute.SortKey][]uint64{
		{Order: compute.SortOrderDescending}:      {2, 5, 1, 0, 3, 4},
		{NullPlacement: compute.SortNullsAtStart}: {4, 0, 3, 1, 5, 2},
	} {
		expectIndices(t, "ChunkedIndices", result[*array.Uint64](t)(arrowsort.ChunkedIndices(t.Context(), onCPU, values, key)), want)
	}
}

func TestNoChunks(t *testing.T) {
	for _, dataType := range allTypes {
		sorted := result[*arrow.Chunked](t)(arrowsort.Chunked(checked(t), onCPU, arrow.NewChunked(dataType, nil), compute.SortKey{}))
		if sorted.Len() != 0 || !arrow.TypeEqual(sorted.DataType(), dataType) {
			t.Errorf("no %s became %d of %s", dataType, sorted.Len(), sorted.DataType())
		}
	}
}

func TestColumnsLongerThanTheirBatch(t *testing.T) {
	batch := batchOf(2, fromValues[int8](5, 4, 3), fromJSON(t, text.String, `["a", "b", "c", "d"]`))
	sorted := result[arrow.RecordBatch](t)(arrowsort.RecordBatch(checked(t), onCPU, batch, []compute.SortKey{{}}))
	if got := texts(sorted.Columns()...); !slices.Equal(got, []string{"4", "5", "b", "a"}) {
		t.Errorf("got %q", got)
	}
}

func TestNestedColumnsMoveButAreNoKeys(t *testing.T) {
	for dataType, values := range map[arrow.DataType]string{
		arrow.ListOf(primitive.Int8):                              `[[1, 2], null, []]`,
		arrow.StructOf(arrow.Field{Name: "x", Type: text.String}): `[{"x": "a"}, {"x": "b"}, null]`,
		arrow.MapOf(text.String, primitive.Int8):                  `[[{"key": "a", "value": 1}], [], null]`,
		arrow.FixedSizeListOf(2, primitive.Float32):               `[[1, 2], [3, 4], [5, 6]]`,
	} {
		nested := fromJSON(t, dataType, values)
		batch := batchOf(3, fromValues[int8](2, 3, 1), nested)
		sorted := result[arrow.RecordBatch](t)(arrowsort.RecordBatch(checked(t), onCPU, batch, []compute.SortKey{{}}))
		expectMoved(t, "RecordBatch", nested, []uint64{2, 0, 1}, sorted.Column(1))

		_, err := arrowsort.RecordBatch(checked(t), onCPU, batch, []compute.SortKey{{}, {ColumnIndex: 1}})
		expectError(t, err, arrow.ErrNotImplemented, `column "c1": not implemented: sorting by `+dataType.String())
	}
}

func TestColumnThatCannotMove(t *testing.T) {
	batch := batchOf(2, fromValues[int8](2, 1), fromJSON(t, arrow.ListViewOf(primitive.Int8), "[[1], [2]]"))
	_, err := arrowsort.RecordBatch(checked(t), onCPU, batch, []compute.SortKey{{}})
	expectError(t, err, arrow.ErrNotImplemented, `moving the rows of column "c1"`)
}

func TestBadArguments(t *testing.T) {
	batch := batchOf(1, fromValues[int8](1))
	for words, keys := range map[string][]compute.SortKey{
		"no sort keys":          nil,
		"key 1 is column 1":     {{}, {ColumnIndex: 1}},
		"column -1":             {{ColumnIndex: -1}},
		"unknown Order":         {{Order: 2}},
		"unknown NullPlacement": {{NullPlacement: -1}},
	} {
		_, err := arrowsort.RecordBatch(checked(t), onCPU, batch, keys)
		expectError(t, err, lanesort.ErrInvalid, words)
	}
	_, err := arrowsort.Array(checked(t), nil, batch.Column(0), compute.SortKey{})
	expectError(t, err, lanesort.ErrInvalid, "Sorter")
}

func TestDamagedBuffers(t *testing.T) {
	words := fromJSON(t, text.String, `["a", "b", "c"]`)
	dictionary := func(index int8) *arrow.Chunked {
		return chunked(array.NewDictionaryArray(dictionaryOf(primitive.Int8, text.String), fromValues(0, index), words))
	}
	falling := fromJSON(t, text.String, `["a", "b", "c"]`)
	arrow.GetOffsets[int32](falling.Data(), 1)[1] = 3
	view := func(buffer, offset int32) *arrow.Chunked {
		a := fromJSON(t, text.StringView, `["longer than a view holds"]`)
		a.(*array.StringView).ValueHeader(0).SetIndexOffset(buffer, offset)
		return chunked(a)
	}
	for values, words := range map[*arrow.Chunked]string{
		dictionary(3):           "row 1 has index 3",
		dictionary(-1):          "row 1 has index -1",
		chunked(falling):        "offset 2",
		chunked(words, falling): "row 4",
		view(1, 0):              "row 0",
		view(0, -1):             "row 0",
		view(0, 1<<30):          "row 0",
	} {
		_, err := arrowsort.Chunked(checked(t), onCPU, values, compute.SortKey{})
		expectError(t, err, lanesort.ErrInvalid, words)
	}
}

func TestDictionariesThatOutgrowTheirIndices(t *testing.T) {
	var chunks []arrow.Array
	for chunk := range 3 {
		indices, values := make([]int8, 100), make([]int32, 100)
		for i := range indices {
			indices[i], values[i] = int8(i), int32(3*i+chunk)
		}
		chunks = append(chunks, array.NewDictionaryArray(dictionaryOf(primitive.Int8, primitive.Int32), fromValues(indices...), fromValues(values...)))
	}
	order := result[*array.Uint64](t)(arrowsort.ChunkedIndices(checked(t), onCPU, chunked(chunks...), compute.SortKey{}))
	if got := order.Values()[:4]; !slices.Equal(got, []uint64{0, 100, 200, 1}) {
		t.Errorf("the order starts %v", got)
	}
	_, err := arrowsort.Chunked(checked(t), onCPU, chunked(chunks...), compute.SortKey{})
	if err == nil || !strings.Contains(err.Error(), "larger index type") {
		t.Errorf("a copy with 300 entries and 8-bit indices gave %v", err)
	}
}

func TestStringsTooLongForOneChunk(t *testing.T) {
	arrowsort.LimitChunks(t, 6)
	values := chunked(fromJSON(t, text.String, `["dddddd", "a", null]`), fromJSON(t, text.String, `["ccc", "bb", "e"]`))
	var got [][]string
	for _, chunk := range result[*arrow.Chunked](t)(arrowsort.Chunked(checked(t), onCPU, values, compute.SortKey{})).Chunks() {
		got = append(got, texts(chunk))
	}
	if want := "[[a bb ccc] [dddddd] [e (null)]]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestCancellation(t *testing.T) {
	tr := newTrial(1, 100, 3, text.String, dictionaryOf(primitive.Int32, text.String))
	ctx, cancel := context.WithCancel(checked(t))
	cancel()
	_, err := arrowsort.Table(ctx, onCPU, tr.table, tr.keys)
	expectError(t, err, context.Canceled, "")
}
