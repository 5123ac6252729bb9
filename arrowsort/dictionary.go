package arrowsort

import (
	"fmt"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lanesort/lanesort"
)

// dictionary ranks the entries of all col's dictionaries together, and returns
// the rank of each row. One more entry is null, and stands for every null index.
func (c *call) dictionary(col column, key compute.SortKey) (lanesort.Column, error) {
	dataType := col.dataType.(*arrow.DictionaryType)
	var dictionaries []arrow.Array
	defer func() { release(dictionaries) }()
	firstEntry, entries := map[arrow.ArrayData]int{}, 0 // chunks often share a dictionary
	for _, chunk := range col.chunks {
		data := chunk.Data().Dictionary()
		if _, seen := firstEntry[data]; !seen {
			firstEntry[data], dictionaries = entries, append(dictionaries, array.MakeFromData(data))
			entries += data.Len()
		}
	}
	dictionaries = append(dictionaries, array.MakeArrayOfNull(memory.DefaultAllocator, dataType.ValueType, 1))
	ranks, err := c.rank(newColumn(col.name, dataType.ValueType, dictionaries...), key)
	if err != nil {
		return lanesort.Column{}, err
	}

	lookUp := map[arrow.Type]func(dst []uint32, p piece, ranks []uint32, nullRank uint32) error{
		arrow.INT8: lookUp[int8], arrow.INT16: lookUp[int16], arrow.INT32: lookUp[int32], arrow.INT64: lookUp[int64],
		arrow.UINT8: lookUp[uint8], arrow.UINT16: lookUp[uint16], arrow.UINT32: lookUp[uint32], arrow.UINT64: lookUp[uint64],
	}[dataType.IndexType.ID()]
	keys := lend[uint32](c, col.rows)
	return lanesort.Col(keys), c.each(col, func(p piece) error {
		data := p.data.Dictionary()
		return lookUp(keys[p.row:], p, ranks[firstEntry[data]:][:data.Len()], ranks[entries])
	})
}

func lookUp[I integer](dst []uint32, p piece, ranks []uint32, nullRank uint32) error {
	validity := p.buffer(0)
	for i, index := range valuesOf[I](p) {
		switch {
		case isNull(validity, p.lo+i):
			dst[i] = nullRank
		case uint64(index) < uint64(len(ranks)):
			dst[i] = ranks[index]
		default:
			return fmt.Errorf("%w: row %d has index %d, but its dictionary has %d entries", lanesort.ErrInvalid, p.row+i, index, len(ranks))
		}
	}
	return nil
}

// rank numbers col's rows in key's order, and gives rows that tie the same number.
//
// It finds ties without comparing values, by sorting twice: once stably, and once with
// ties in reverse. The second order starts each group with the row that ends it in the first.
func (c *call) rank(col column, key compute.SortKey) ([]uint32, error) {
	if uint64(col.rows) > math.MaxUint32 {
		return nil, fmt.Errorf("%w: dictionaries of %d entries", lanesort.ErrTooLarge, col.rows)
	}
	by, err := c.lower(col, key)
	if err != nil {
		return nil, err
	}
	stable, reversed, ranks := lend[uint32](c, col.rows), lend[uint32](c, col.rows), lend[uint32](c, col.rows)
	if err := lanesort.PermBy(c.ctx, c.sorter, by, stable); err != nil {
		return nil, err
	}
	positions := lend[uint32](c, col.rows)
	for i := range positions {
		positions[i] = uint32(i)
	}
	if err := lanesort.PermBy(c.ctx, c.sorter, append(by, lanesort.Col(positions).Desc()), reversed); err != nil {
		return nil, err
	}
	rank, start := uint32(0), 0
	for i, row := range stable {
		if ranks[row] = rank; row == reversed[start] {
			rank, start = rank+1, i+1
		}
	}
	return ranks, nil
}
