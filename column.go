package lanesort

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lanesort/lanesort/internal/host/table"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/options"
)

// A Column is one key of a table, with its order and its nulls. It refers
// to its slices, and its methods return changed copies.
type Column struct {
	col   table.Column
	width int // of a number in bits, even if there are none
	own   options.Own
	err   error // what was wrong with the arguments
}

// Col returns an ascending column without nulls.
func Col[K cmp.Ordered](keys []K) Column {
	if isString[K]() {
		return Column{col: table.Column{Form: table.Strings, Rows: len(keys), Strings: viewAs[string](keys)}}
	}
	key := Key{Words: words.Of(keys), Kind: kindOf[K]()}
	return Column{col: table.Column{Form: table.Numbers, Rows: len(keys), Key: key}, width: bitsOf[K]()}
}

// ColFixed is [Col] for keys of width bytes each, which lie end to end in data and compare
// as [bytes.Compare] does: UUIDs, hashes, IP addresses, unsigned big-endian integers.
// Unlike strings, they are sorted on the Sorter's device.
func ColFixed(data []byte, width int) Column {
	if width < 1 || len(data)%width != 0 {
		return Column{err: invalid("%d bytes are not keys of width %d", len(data), width)}
	}
	return Column{col: table.Column{Form: table.Fixed, Rows: len(data) / width, Data: data, Width: width}}
}

// ColBytes is [Col] for strings as Apache Arrow lays them out: row i is
// data[offsets[i]:offsets[i+1]]. The offsets never decrease, and need not start at 0.
// Without any there are no rows.
func ColBytes[I Index](offsets []I, data []byte) Column {
	if kindOf[I]() == Signed { // the table reads them as unsigned, so negative ones must be out of reach
		data = data[:min(uint64(len(data)), largestOf[I]())]
	}
	return Column{col: table.Column{Form: table.Packed, Rows: max(len(offsets)-1, 0), Data: data, Offsets: words.Of(offsets)}}
}

// Desc flips the column's direction. Its nulls stay at the end they were given.
func (c Column) Desc() Column {
	c.col.Key.Descending = !c.col.Key.Descending
	return c
}

// With gives this column alone options of order. [Descending] flips it, as [Column.Desc] does.
// [NaNFirst], [NaNLast], [Bits], [Float16] and [BFloat16] take the place of their like among the
// options of the call. Any other option, or two that conflict, make the call fail.
func (c Column) With(opts ...Option) Column {
	flip, err := options.AddOwn(&c.own, opts)
	if c.err = cmp.Or(c.err, err); flip {
		return c.Desc()
	}
	return c
}

// NullsFirst marks as null each row i where valid[i] is false, and puts those
// rows first in either direction. Nulls tie, whatever their keys hold. valid is
// as long as the keys.
func (c Column) NullsFirst(valid []bool) Column {
	c.col.Nulls, c.col.Valid = table.NullsFirst, valid
	return c
}

// NullsLast is like [Column.NullsFirst], but puts nulls last.
func (c Column) NullsLast(valid []bool) Column {
	c.col.Nulls, c.col.Valid = table.NullsLast, valid
	return c
}

// PermBy is [Perm] for a table: it compares rows by each of cols in turn, as
// SQL's ORDER BY does. [Descending] flips every column, and the other options of
// order apply to every column; [Column.With] gives them to one.
//
// Columns are packed into as few machine words as their values need, and s
// sorts those. Strings are ranked on the CPU if they repeat, and otherwise sorted
// there. [LowMemory] spares the copy of each numeric column that has no nulls.
func PermBy[I Index](ctx context.Context, s Sorter, cols []Column, perm []I, opts ...Option) error {
	return indexBy(ctx, s, OpPerm, cols, 0, perm, opts)
}

// TopKBy is [TopK] for a table: it fills top with the first k indices that [PermBy]
// would give, as ORDER BY with LIMIT does. It selects by the first column, reads a later
// one only for the rows that tie with the k-th, and sorts only the rows that remain.
func TopKBy[I Index](ctx context.Context, s Sorter, cols []Column, k int, top []I, opts ...Option) error {
	return indexBy(ctx, s, OpTopK, cols, k, top, opts)
}

func indexBy[I Index](ctx context.Context, s Sorter, op Op, cols []Column, k int, indices []I, opts []Option) error {
	if len(cols) == 0 {
		return invalid("no columns")
	}
	if err := cols[0].check(0, cols[0].col.Rows); err != nil {
		return err
	}
	c, err := begin(ctx, s, op, cols[0].col.Rows, opts)
	if err != nil {
		return err
	}
	defer c.end()
	c.job.K = k
	if err := setIndices(c, cols[0].col.Rows, indices); err != nil {
		return err
	}
	return c.runColumns(ctx, cols)
}

// check refuses column i unless it is well made and has n rows.
func (c *Column) check(i, n int) error {
	switch {
	case c.err != nil:
		return fmt.Errorf("%w, in column %d", c.err, i)
	case c.col.Form == 0:
		return invalid("column %d did not come from Col", i)
	case c.col.Rows != n:
		return invalid("column %d has %d rows, but column 0 has %d", i, c.col.Rows, n)
	case c.col.Nulls != table.NoNulls && len(c.col.Valid) != n:
		return invalid("column %d has %d rows, but %d marks of validity", i, n, len(c.col.Valid))
	}
	return nil
}

// runColumns completes a job that writes indices with its columns, and runs it.
func (c *call) runColumns(ctx context.Context, given []Column) error {
	cols := make([]table.Column, len(given))
	for i := range given {
		if err := given[i].check(i, given[0].col.Rows); err != nil {
			return err
		}
		if cols[i] = given[i].col; cols[i].Overlaps(c.job.Values.Bytes()) {
			return invalid("column %d overlaps the indices", i)
		}
		settings := given[i].own.Over(&c.Settings)
		if err := settings.Order(&cols[i].Key, given[i].width); err != nil {
			return fmt.Errorf("%w, in column %d", err, i)
		}
	}
	whole := c.job
	defer func() { c.job = whole }()
	t := table.Table{Context: ctx, Pool: c.pool(), Sorter: (*tableSorter)(c), Columns: cols}
	return t.Run(whole)
}

// A tableSorter is a call that runs several jobs.
type tableSorter call

func (s *tableSorter) Run(ctx context.Context, j Job) error {
	s.job = j
	return (*call)(s).run(ctx)
}

func (s *tableSorter) RunStrings(ctx context.Context, j Job, keys []string, descending bool) error {
	s.job = j
	return (*call)(s).runStrings(ctx, keys, descending)
}
