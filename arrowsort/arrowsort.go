// Package arrowsort sorts Apache Arrow arrays, chunked arrays, record batches
// and tables on any [lanesort.Sorter].
//
// Its functions are those of Arrow's package compute, with a Sorter: [Table] is
// [compute.SortTable], [TableIndices] is [compute.SortIndicesTable], and so on.
// They take the same keys and give the same stable order. Results come from the
// context's allocator, and the caller releases them. The input is only read.
//
// A key may be a number, a boolean, a time, a duration, an interval, a decimal,
// a string or binary in any layout, or a dictionary or an extension of those.
// Any other type gives [arrow.ErrNotImplemented], and a bad argument gives
// [lanesort.ErrInvalid].
package arrowsort

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"

	"github.com/lanesort/lanesort"
)

// ArrayIndices returns the positions of a's values, in sorted order. It ignores key's ColumnIndex.
func ArrayIndices(ctx context.Context, s lanesort.Sorter, a arrow.Array, key compute.SortKey) (*array.Uint64, error) {
	return indices(ctx, s, []column{newColumn("the array", a.DataType(), a)}, onlyColumn(key))
}

// ChunkedIndices is [ArrayIndices] for a chunked array. Positions count through all its chunks.
func ChunkedIndices(ctx context.Context, s lanesort.Sorter, c *arrow.Chunked, key compute.SortKey) (*array.Uint64, error) {
	return indices(ctx, s, []column{newColumn("the array", c.DataType(), c.Chunks()...)}, onlyColumn(key))
}

// RecordBatchIndices returns the positions of batch's rows, ordered by each of keys in turn.
func RecordBatchIndices(ctx context.Context, s lanesort.Sorter, batch arrow.RecordBatch, keys []compute.SortKey) (*array.Uint64, error) {
	return indices(ctx, s, batchColumns(batch), keys)
}

// TableIndices is [RecordBatchIndices] for a table. Its columns need not be chunked alike.
func TableIndices(ctx context.Context, s lanesort.Sorter, table arrow.Table, keys []compute.SortKey) (*array.Uint64, error) {
	return indices(ctx, s, tableColumns(table), keys)
}

// Array returns a sorted copy of a.
func Array(ctx context.Context, s lanesort.Sorter, a arrow.Array, key compute.SortKey) (arrow.Array, error) {
	chunks, err := sorted(ctx, s, []column{newColumn("the array", a.DataType(), a)}, onlyColumn(key))
	if err != nil {
		return nil, err
	}
	return chunks[0][0], nil
}

// Chunked returns a sorted copy of c. That is one chunk, unless its strings are too long for 32-bit offsets.
func Chunked(ctx context.Context, s lanesort.Sorter, c *arrow.Chunked, key compute.SortKey) (*arrow.Chunked, error) {
	chunks, err := sorted(ctx, s, []column{newColumn("the array", c.DataType(), c.Chunks()...)}, onlyColumn(key))
	if err != nil {
		return nil, err
	}
	defer release(chunks...)
	return arrow.NewChunked(c.DataType(), chunks[0]), nil
}

// RecordBatch returns a copy of batch with its rows ordered by each of keys in turn.
func RecordBatch(ctx context.Context, s lanesort.Sorter, batch arrow.RecordBatch, keys []compute.SortKey) (arrow.RecordBatch, error) {
	chunks, err := sorted(ctx, s, batchColumns(batch), keys)
	if err != nil {
		return nil, err
	}
	defer release(chunks...)
	arrays := make([]arrow.Array, len(chunks))
	for i := range arrays {
		arrays[i] = chunks[i][0]
	}
	return array.NewRecordBatch(batch.Schema(), arrays, batch.NumRows()), nil
}

// Table is [RecordBatch] for a table. Each column is chunked as by [Chunked].
func Table(ctx context.Context, s lanesort.Sorter, table arrow.Table, keys []compute.SortKey) (arrow.Table, error) {
	chunks, err := sorted(ctx, s, tableColumns(table), keys)
	if err != nil {
		return nil, err
	}
	defer release(chunks...)
	return array.NewTableFromSlice(table.Schema(), chunks), nil
}

func onlyColumn(key compute.SortKey) []compute.SortKey {
	key.ColumnIndex = 0
	return []compute.SortKey{key}
}

func release(columns ...[]arrow.Array) {
	for _, chunks := range columns {
		for _, chunk := range chunks {
			chunk.Release()
		}
	}
}
