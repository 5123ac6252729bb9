package arrowsort

import (
	"fmt"
	"sort"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// A column is the first rows of some chunks, which it does not own.
type column struct {
	name     string // as errors call it
	dataType arrow.DataType
	chunks   []arrow.Array // none is empty
	starts   []int         // the first row of each
	rows     int
}

func newColumn(name string, dataType arrow.DataType, chunks ...arrow.Array) column {
	c := column{name: name, dataType: dataType}
	for _, chunk := range chunks {
		if chunk.Len() > 0 {
			c.chunks, c.starts = append(c.chunks, chunk), append(c.starts, c.rows)
			c.rows += chunk.Len()
		}
	}
	return c
}

// fieldColumn is a column of a batch or a table, which may have fewer rows than its arrays.
func fieldColumn(field arrow.Field, rows int64, chunks ...arrow.Array) column {
	c := newColumn(fmt.Sprintf("column %q", field.Name), field.Type, chunks...)
	c.rows = min(c.rows, int(rows))
	n := sort.SearchInts(c.starts, c.rows)
	c.chunks, c.starts = c.chunks[:n], c.starts[:n]
	return c
}

func batchColumns(batch arrow.RecordBatch) []column {
	columns := make([]column, batch.NumCols())
	for i := range columns {
		columns[i] = fieldColumn(batch.Schema().Field(i), batch.NumRows(), batch.Column(i))
	}
	return columns
}

func tableColumns(table arrow.Table) []column {
	columns := make([]column, table.NumCols())
	for i := range columns {
		columns[i] = fieldColumn(table.Schema().Field(i), table.NumRows(), table.Column(i).Data().Chunks()...)
	}
	return columns
}

// locate returns the chunk that holds a row, and the row's position there.
func (c column) locate(row int) (chunk, position int) {
	chunk = sort.SearchInts(c.starts, row+1) - 1
	return chunk, row - c.starts[chunk]
}

// storage returns what a column of an extension type is stored as.
func (c column) storage() column {
	chunks := make([]arrow.Array, len(c.chunks))
	for i, chunk := range c.chunks {
		chunks[i] = chunk.(array.ExtensionArray).Storage()
	}
	c.dataType, c.chunks = c.dataType.(arrow.ExtensionType).StorageType(), chunks
	return c
}
