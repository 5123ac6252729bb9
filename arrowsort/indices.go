package arrowsort

import (
	"context"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/workers"
)

// A call is one sort, and the scratch that lasts as long.
type call struct {
	ctx    context.Context
	sorter lanesort.Sorter
	pool   *workers.Pool
	arena  workers.Arena
}

func poolOf(s lanesort.Sorter) *workers.Pool { return (*workers.Pool)(s.Info().Budget).OrDefault() }

func indices(ctx context.Context, s lanesort.Sorter, columns []column, keys []compute.SortKey) (*array.Uint64, error) {
	if err := checkArguments(s, len(columns), keys); err != nil {
		return nil, err
	}
	c := call{ctx: ctx, sorter: s, pool: poolOf(s)}
	defer c.arena.Release()
	var by []lanesort.Column
	for _, key := range keys {
		words, err := c.lower(columns[key.ColumnIndex], key)
		if err != nil {
			return nil, fmt.Errorf("arrowsort: %s: %w", columns[key.ColumnIndex].name, err)
		}
		by = append(by, words...)
	}

	rows := columns[0].rows
	buffer := memory.NewResizableBuffer(compute.GetAllocator(ctx))
	defer buffer.Release()
	buffer.Resize(rows * arrow.Uint64SizeBytes)
	if err := lanesort.PermBy(ctx, s, by, arrow.GetData[uint64](buffer.Bytes())); err != nil {
		return nil, err
	}
	data := array.NewData(arrow.PrimitiveTypes.Uint64, rows, []*memory.Buffer{nil, buffer}, nil, 0, 0)
	defer data.Release()
	return array.NewUint64Data(data), nil
}

func checkArguments(s lanesort.Sorter, columns int, keys []compute.SortKey) error {
	if s == nil {
		return fmt.Errorf("%w: the Sorter is nil", lanesort.ErrInvalid)
	}
	if len(keys) == 0 {
		return fmt.Errorf("%w: no sort keys", lanesort.ErrInvalid)
	}
	for i, key := range keys {
		switch {
		case key.ColumnIndex < 0 || key.ColumnIndex >= columns:
			return fmt.Errorf("%w: sort key %d is column %d, but there are %d columns", lanesort.ErrInvalid, i, key.ColumnIndex, columns)
		case key.Order != compute.SortOrderAscending && key.Order != compute.SortOrderDescending:
			return fmt.Errorf("%w: sort key %d has the unknown Order %d", lanesort.ErrInvalid, i, key.Order)
		case key.NullPlacement != compute.SortNullsAtEnd && key.NullPlacement != compute.SortNullsAtStart:
			return fmt.Errorf("%w: sort key %d has the unknown NullPlacement %d", lanesort.ErrInvalid, i, key.NullPlacement)
		}
	}
	return nil
}
