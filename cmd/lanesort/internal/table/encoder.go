package table

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/records"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
)

// An encoder gives each row of one block its key.
type encoder struct {
	header
	columns []column
	seen    []evidence
	at      where
	scratch sortkey.Decimal
	// Rows that may not be data.
	footer, repeat example
}

func (e *encoder) encode(block records.Block, b *records.Batch) (err error) {
	var cells []string
	e.at.line = block.Line
	mayWrap := e.quotes && strings.IndexByte(block.Text, '"') >= 0
	for rows := block.Text; rows != ""; {
		var length int
		if cells, length, err = e.split(cells[:0], rows); err == nil {
			err = e.encodeRow(rows[:length], cells, b)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", e.at.line, err)
		}
		if block.Last && e.holdsAny(cells, 0) {
			if e.footer = (example{}); e.isFooter(cells) {
				e.footer.note("a total or a footnote", e.at)
			}
		}
		if e.at.line++; mayWrap {
			e.at.line += strings.Count(rows[:length-1], string(e.newline))
		}
		rows = rows[length:]
	}
	return nil
}

func (e *encoder) encodeRow(row string, cells []string, b *records.Batch) (err error) {
	// The cells after a stray delimiter would be in the wrong columns.
	if len(cells) > e.width && !e.ragged && e.holdsAny(cells, e.width) {
		return fmt.Errorf("the row has %d cells, and the table has %d columns; put quotes around a cell that holds %q, and a name above every column", len(cells), e.width, e.delimiter)
	}
	if row == e.row {
		e.repeat.note("the header again", e.at)
	}
	empty := true
	for i := range e.columns {
		c := &e.columns[i]
		cell := e.value(cells, c.place)
		if b.Key, err = c.appendKey(b.Key, cell, &e.scratch, &e.seen[i], e.at); err != nil {
			return errors.New(c.stray(cell) + e.advice(cells))
		}
		empty = empty && cell == ""
	}
	if empty && !e.holdsAny(cells, 0) {
		b.Key = b.Key[:0]
		b.AddBlank(row)
	} else {
		b.Add(row)
	}
	return nil
}

// advice is for a row with a stray cell, if it may be no row of data at all.
func (e *encoder) advice(cells []string) string {
	switch {
	case e.at.line == e.unitsLine:
		return fmt.Sprintf("; if the row is part of the header, say --header %d", e.unitsLine)
	case e.repeat.line == e.at.line:
		return "; the row is the header again, so give each table as a file of its own"
	case e.isFooter(cells):
		return "; if the row is a total or a footnote, remove it"
	}
	return ""
}
