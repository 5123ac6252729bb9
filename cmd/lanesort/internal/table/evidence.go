package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
)

// where is a row's place among the inputs.
type where struct {
	input, line int
	name        string
}

// An example is the first cell of some sort, if there is one.
type example struct {
	cell string
	where
}

func (e example) found() bool { return e.cell != "" }

func (e *example) note(cell string, at where) {
	if !e.found() {
		*e = example{strings.Clone(cell), at}
	}
}

func (e example) compare(other example) int {
	return cmp.Or(cmp.Compare(e.input, other.input), cmp.Compare(e.line, other.line))
}

func (e *example) merge(other example) {
	if other.found() && (!e.found() || other.compare(*e) < 0) {
		*e = other
	}
}

func (e example) errorf(c *column, format string, args ...any) error {
	return fmt.Errorf("%s: line %d: %.60q in column %s %s", e.name, e.line, e.cell, c.name, fmt.Sprintf(format, args...))
}

// beside names e in a message about other.
func (e example) beside(other example) string {
	if e.input != other.input {
		return fmt.Sprintf("%.60q on line %d of %s", e.cell, e.line, e.name)
	}
	return fmt.Sprintf("%.60q on line %d", e.cell, e.line)
}

// evidence is what a column's cells show. A column is read as its first cells suggest,
// and the evidence of all then says whether that was the only way to read it.
type evidence struct {
	// Of numbers and dates.
	alike, preferred, opposite example
	twofold                    [2]example // with a point, and without
	missing                    example
	units                      []unitExample // the first two

	// Of text.
	cells, values int
	word          example // that is neither a number nor a date
}

type unitExample struct {
	unit string
	example
}

func (e *evidence) noteValue(cell string, fit sortkey.Fit, unit string, nonzero bool, at where) {
	switch {
	case fit == sortkey.Alike && nonzero:
		e.alike.note(cell, at)
	case fit == sortkey.Preferred:
		e.preferred.note(cell, at)
	case fit == sortkey.Opposite:
		e.opposite.note(cell, at)
	case fit == sortkey.Twofold && strings.Contains(cell, "."):
		e.twofold[0].note(cell, at)
	case fit == sortkey.Twofold:
		e.twofold[1].note(cell, at)
	}
	if unit != "" && (len(e.units) == 0 || len(e.units) == 1 && e.units[0].unit != unit) {
		e.units = append(e.units, unitExample{strings.Clone(unit), example{strings.Clone(cell), at}})
	}
}

func (e *evidence) noteText(cell string, scratch *sortkey.Decimal, at where) {
	// Most text is told by its first letter.
	if isLetter := cell[0]|0x20-'a' < 26; !isLetter && isValue(scratch, cell) {
		e.values++
	} else if !e.word.found() && !sortkey.IsMissing(cell) {
		e.word.note(cell, at)
	}
	e.cells++
}

func isValue(scratch *sortkey.Decimal, cell string) bool {
	fit, _ := scratch.ParseWritten(cell, sortkey.DecimalPoint)
	if fit == sortkey.Neither {
		fit, _ = scratch.ParseDate(cell, sortkey.MonthFirst)
	}
	return fit != sortkey.Neither
}

func (e *evidence) merge(other *evidence) {
	e.alike.merge(other.alike)
	e.preferred.merge(other.preferred)
	e.opposite.merge(other.opposite)
	e.twofold[0].merge(other.twofold[0])
	e.twofold[1].merge(other.twofold[1])
	e.missing.merge(other.missing)
	e.word.merge(other.word)
	e.cells, e.values = e.cells+other.cells, e.values+other.values

	units := append(e.units, other.units...) //nolint:gocritic // e.units is rebuilt from it
	slices.SortFunc(units, func(a, b unitExample) int { return a.compare(b.example) })
	e.units = nil
	for _, u := range units {
		if len(e.units) == 0 || len(e.units) == 1 && e.units[0].unit != u.unit {
			e.units = append(e.units, u)
		}
	}
}

// doubt returns an error unless the column's order is sure.
func (e *evidence) doubt(c *column, d dialect) error {
	if c.kind != text {
		return cmp.Or(e.doubtUnits(c), e.doubtConvention(c, d))
	}
	switch {
	case c.kindStated:
	case e.missing.found():
		return e.missing.errorf(c, "was taken for a missing value, but text comes later; say --by %s:text", c.name)
	case 2*e.values > e.cells && e.word.found():
		return e.word.errorf(c, "is not a number or a date, as most of its cells are; mend or empty the cell, or say --by %s:text", c.name)
	}
	return nil
}

func (e *evidence) doubtUnits(c *column) error {
	for _, u := range e.units {
		if u.unit == sortkey.ShortYear && !c.kindStated {
			return u.errorf(c, "has %s; for years from 1969 to 2068 say --by %s:dmy or %[2]s:mdy, or else %[2]s:text", u.unit, c.name)
		}
	}
	if len(e.units) < 2 || c.kindStated {
		return nil
	}
	first, second := e.units[0], e.units[1]
	fix := "to compare the bare numbers"
	if c.kind == date {
		fix = "to take a time with no zone as UTC"
	}
	return second.errorf(c, "has %s, and %s has %s; %s, say --by %s:%s", second.unit, first.beside(second.example), first.unit, fix, c.name, c.kind)
}

func (e *evidence) doubtConvention(c *column, d dialect) error {
	taken, other := c.convention, c.convention.Other()
	fix := "say --decimal point or --decimal comma"
	if c.kind == date {
		fix = fmt.Sprintf("say --by %s:mdy or %[1]s:dmy", c.name)
	}
	twofold := e.twofold[0]
	twofold.merge(e.twofold[1])
	// To multiply all numbers by a thousand leaves their order alone.
	matters := c.kind == date || e.alike.found() || e.twofold[0].found() && e.twofold[1].found()
	usual := c.kind == number && d.delimiter != ';' && !e.twofold[1].found()
	switch {
	case c.conventionStated:
	case e.preferred.found() && e.opposite.found():
		return e.opposite.errorf(c, "has %s, but %s has %s; write them alike, or say --by %s:text", other, e.preferred.beside(e.opposite), taken, c.name)
	case twofold.found() && e.opposite.found():
		return twofold.errorf(c, "was read with %s, but %s has %s; %s", taken, e.opposite.beside(twofold), other, fix)
	case twofold.found() && !e.preferred.found() && matters && !usual:
		return twofold.errorf(c, "has one value with %s and another with %s; %s", taken, other, fix)
	}
	return nil
}
