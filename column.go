package lanesort

import (
	"cmp"
	"context"

	"github.com/lanesort/lanesort/internal/options"
	"github.com/lanesort/lanesort/job"
)

// A Column is one key of a table, with its direction and its nulls. It refers
// to its slices, and its methods return changed copies.
type Column struct {
	key     Key
	strings []string
	width   int // of a key in bits, even if there are none
	text    bool
	nulls   nullPlace
	valid   []bool
}

type nullPlace uint8

const (
	noNulls nullPlace = iota
	nullsFirst
	nullsLast
)

// Col returns an ascending column without nulls.
func Col[K cmp.Ordered](keys []K) Column {
	if isString[K]() {
		return Column{strings: viewAs[string](keys), width: bitsOf[K](), text: true}
	}
	return Column{key: Key{Words: wordsOf(keys), Kind: kindOf[K]()}, width: bitsOf[K]()}
}

// Desc flips the column's direction. Its nulls stay at the end they were given.
func (c Column) Desc() Column {
	c.key.Descending = !c.key.Descending
	return c
}

// NullsFirst marks as null each row i where valid[i] is false, and puts those
// rows first in either direction. Nulls tie, whatever their keys hold. valid is
// as long as the keys.
func (c Column) NullsFirst(valid []bool) Column {
	c.nulls, c.valid = nullsFirst, valid
	return c
}

// NullsLast is like [Column.NullsFirst], but puts nulls last.
func (c Column) NullsLast(valid []bool) Column {
	c.nulls, c.valid = nullsLast, valid
	return c
}

func (c *Column) rows() int { return c.key.Words.Len() + len(c.strings) }

// PermBy is [Perm] for a table: it compares rows by each of cols in turn, as
// SQL's ORDER BY does. [Descending] flips every column, and [NaNLast] and [Bits]
// apply to every column.
//
// Columns are packed into as few machine words as their values need, and s
// sorts those. A column of strings is first ranked on the CPU. [LowMemory]
// spares the copy of each numeric column that has no nulls.
func PermBy[I Index](ctx context.Context, s Sorter, cols []Column, perm []I, opts ...Option) error {
	if len(cols) == 0 {
		return invalid("no columns")
	}
	n := cols[0].rows()
	c, err := begin(ctx, s, OpPerm, n, opts)
	if err != nil {
		return err
	}
	defer c.end()
	if err := setIndices(c, n, perm); err != nil {
		return err
	}
	return c.runColumns(ctx, cols)
}

// runColumns completes an OpPerm job with its columns, and runs it.
func (c *call) runColumns(ctx context.Context, given []Column) error {
	cols := make([]Column, len(given))
	for i := range cols {
		cols[i] = given[i]
		if err := c.prepare(&cols[i], i); err != nil {
			return err
		}
	}
	if only := &cols[0]; len(cols) == 1 && only.nulls == noNulls {
		if only.text {
			return c.runStrings(ctx, only.strings, only.key.Descending)
		}
		c.key[0] = only.key
		return c.run(ctx)
	}
	keys, err := c.packColumns(ctx, cols)
	if err != nil {
		return err
	}
	c.job.Keys = keys
	return c.run(ctx)
}

// prepare checks column i against the job's indices, and applies the options.
func (c *call) prepare(col *Column, i int) error {
	n, perm := c.job.Values.Len(), c.job.Values.Bytes()
	switch {
	case col.width == 0:
		return invalid("column %d did not come from Col", i)
	case col.rows() != n:
		return invalid("column %d has %d rows, but column 0 has %d", i, col.rows(), n)
	case col.nulls != noNulls && len(col.valid) != n:
		return invalid("column %d has %d rows, but %d marks of validity", i, n, len(col.valid))
	case job.Overlap(perm, col.key.Words.Bytes()):
		return invalid("column %d overlaps perm", i)
	case col.text && c.Has(options.Bits):
		return options.ErrBitsNeedUnsigned
	}
	return c.Order(&col.key, col.width)
}
