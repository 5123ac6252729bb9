package arrowsort

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lanesort/lanesort"
)

// sorted returns the chunks of each column in sorted order. A column that came in one has one.
func sorted(ctx context.Context, s lanesort.Sorter, columns []column, keys []compute.SortKey) ([][]arrow.Array, error) {
	order, err := indices(ctx, s, columns, keys)
	if err != nil {
		return nil, err
	}
	defer order.Release()
	chunks := make([][]arrow.Array, len(columns))
	err = poolOf(s).TryRange(ctx, len(columns), 1, func(i, _ int) error {
		for _, part := range cut(columns[i], order) {
			rows := array.NewSlice(order, part[0], part[1])
			chunk, err := take(ctx, columns[i], rows)
			if rows.Release(); err != nil {
				return fmt.Errorf("arrowsort: moving the rows of %s: %w", columns[i].name, err)
			}
			chunks[i] = append(chunks[i], chunk)
		}
		return nil
	})
	if err != nil {
		release(chunks...)
		return nil, err
	}
	return chunks, nil
}

// maxChunkBytes is what 32-bit offsets reach.
var maxChunkBytes int64 = math.MaxInt32 - 1

// cut returns ranges of order whose rows each fit in one chunk.
func cut(col column, order *array.Uint64) (parts [][2]int64) {
	var total, start int64
	if arrow.IsBinaryLike(col.dataType.ID()) && len(col.chunks) > 1 {
		offsets := make([][]int32, len(col.chunks))
		for i, chunk := range col.chunks {
			offsets[i] = arrow.GetOffsets[int32](chunk.Data(), 1)
			total += int64(offsets[i][chunk.Len()] - offsets[i][0])
		}
		for i, used := 0, int64(0); total > maxChunkBytes && i < order.Len(); i++ {
			chunk, at := col.locate(int(order.Value(i)))
			size := int64(offsets[chunk][at+1] - offsets[chunk][at])
			if used += size; used > maxChunkBytes {
				parts, start, used = append(parts, [2]int64{start, int64(i)}), int64(i), size
			}
		}
	}
	return append(parts, [2]int64{start, int64(order.Len())})
}

// take returns those rows of col.
func take(ctx context.Context, col column, rows arrow.Array) (arrow.Array, error) {
	if rows.Len() == 0 {
		return array.MakeArrayOfNull(compute.GetAllocator(ctx), col.dataType, 0), nil
	}
	switch col.dataType.ID() {
	case arrow.DECIMAL32, arrow.DECIMAL64, arrow.INTERVAL_MONTH_DAY_NANO:
		return takeAsBytes(ctx, col, rows, byteWidth(col.dataType))
	case arrow.STRING_VIEW, arrow.BINARY_VIEW:
		return takeAsBytes(ctx, col, rows, arrow.ViewHeaderSizeBytes)
	case arrow.DICTIONARY:
		if values, ok := unifiable[col.dataType.(*arrow.DictionaryType).ValueType.ID()]; ok && len(col.chunks) > 1 {
			return takeRetyped(ctx, col, rows, values)
		}
	}
	values := arrow.NewChunked(col.dataType, col.chunks)
	defer values.Release()
	taken, err := compute.Take(ctx, compute.TakeOptions{}, &compute.ChunkedDatum{Value: values}, &compute.ArrayDatum{Value: rows.Data()})
	if err != nil {
		return nil, err
	}
	defer taken.Release()
	if whole, ok := taken.(*compute.ArrayDatum); ok {
		return whole.MakeArray(), nil
	}
	return join(ctx, taken.(*compute.ChunkedDatum).Chunks())
}

// join is Concatenate, without the copy of an only chunk.
func join(ctx context.Context, chunks []arrow.Array) (arrow.Array, error) {
	if len(chunks) == 1 {
		chunks[0].Retain()
		return chunks[0], nil
	}
	return array.Concatenate(chunks, compute.GetAllocator(ctx))
}

// takeAsBytes is take for the types that Arrow's Take lacks. It moves their values, or their
// views, as fixed-size binary. The buffers that views point to are shared, not copied.
func takeAsBytes(ctx context.Context, col column, rows arrow.Array, width int) (arrow.Array, error) {
	whole, err := join(ctx, col.chunks)
	if err != nil {
		return nil, err
	}
	defer whole.Release()
	buffers := whole.Data().Buffers()
	bytes := relabel(whole.Data(), &arrow.FixedSizeBinaryType{ByteWidth: width}, buffers[:2])
	defer bytes.Release()
	taken, err := take(ctx, newColumn(col.name, bytes.DataType(), bytes), rows)
	if err != nil {
		return nil, err
	}
	defer taken.Release()
	return relabel(taken.Data(), col.dataType, slices.Concat(taken.Data().Buffers()[:2], buffers[2:])), nil
}

func relabel(like arrow.ArrayData, dataType arrow.DataType, buffers []*memory.Buffer) arrow.Array {
	data := array.NewData(dataType, like.Len(), buffers, nil, like.NullN(), like.Offset())
	defer data.Release()
	return array.MakeFromData(data)
}

// unifiable has a stand-in for each type of entry whose dictionaries Arrow cannot unify.
var unifiable = map[arrow.Type]arrow.DataType{
	arrow.LARGE_STRING: arrow.BinaryTypes.String, arrow.STRING_VIEW: arrow.BinaryTypes.String,
	arrow.LARGE_BINARY: arrow.BinaryTypes.Binary, arrow.BINARY_VIEW: arrow.BinaryTypes.Binary,
}

// takeRetyped is take for a dictionary, with its entries cast to another type on the way.
func takeRetyped(ctx context.Context, col column, rows arrow.Array, values arrow.DataType) (arrow.Array, error) {
	chunks, err := castEntries(ctx, values, col.chunks...)
	if err != nil {
		return nil, err
	}
	defer release(chunks)
	taken, err := take(ctx, newColumn(col.name, chunks[0].DataType(), chunks...), rows)
	if err != nil {
		return nil, err
	}
	defer taken.Release()
	restored, err := castEntries(ctx, col.dataType.(*arrow.DictionaryType).ValueType, taken)
	if err != nil {
		return nil, err
	}
	return restored[0], nil
}

// castEntries casts the dictionaries of chunks. Those that shared one still do.
func castEntries(ctx context.Context, values arrow.DataType, chunks ...arrow.Array) (cast []arrow.Array, err error) {
	dataType := *chunks[0].DataType().(*arrow.DictionaryType)
	dataType.ValueType = values
	entries := map[arrow.ArrayData]arrow.Array{}
	for _, chunk := range chunks {
		from := chunk.Data().Dictionary()
		if entries[from] == nil {
			if entries[from], err = compute.CastToType(ctx, chunk.(*array.Dictionary).Dictionary(), values); err != nil {
				release(cast)
				return nil, err
			}
			defer entries[from].Release()
		}
		cast = append(cast, array.NewDictionaryArray(&dataType, chunk.(*array.Dictionary).Indices(), entries[from]))
	}
	return cast, nil
}
