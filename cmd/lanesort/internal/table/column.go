package table

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
)

// A kind is what a column holds.
type kind string

const (
	undecided kind = "" // it has held nothing so far
	text      kind = "text"
	number    kind = "number"
	date      kind = "date"
)

// A column is one key of a table.
type column struct {
	name  string // or its position, as the user gave it
	place int
	order sortkey.Order

	kind       kind
	convention sortkey.Convention
	suffix     string // a unit that its numbers have in common
	// What the user has stated is not doubted.
	kindStated, conventionStated bool
}

const modifiers = ":desc, :asc, :text, :number, :date, :dmy or :mdy"

// parseColumn reads NAME[:MODIFIER]..., where the name may have colons of its own.
func parseColumn(spec string, order sortkey.Order) (column, error) {
	c := column{name: spec, order: order}
	for {
		colon := strings.LastIndexByte(c.name, ':')
		stated := undecided
		switch modifier := strings.ToLower(trim(c.name[colon+1:])); {
		case colon < 0:
			return c.named(spec)
		case modifier == "desc":
			c.order.Descending = !order.Descending
		case modifier == "asc":
		case modifier == "text", modifier == "number", modifier == "date":
			stated = kind(modifier)
		case modifier == "dmy":
			stated, c.convention, c.conventionStated = date, sortkey.DayFirst, true
		case modifier == "mdy":
			stated, c.convention, c.conventionStated = date, sortkey.MonthFirst, true
		default:
			return c.named(spec)
		}
		if stated != undecided {
			if c.kindStated && c.kind != stated {
				return c, fmt.Errorf("--by %q gives the column two types", spec)
			}
			c.kind, c.kindStated = stated, true
		}
		c.name = c.name[:colon]
	}
}

func (c column) named(spec string) (column, error) {
	if c.name = trim(c.name); c.name == "" {
		return c, fmt.Errorf("--by %q names no column", spec)
	}
	return c, nil
}

func (c *column) String() string {
	traits := string(c.kind)
	if c.kind == undecided {
		traits = "empty"
	}
	if c.order.Descending {
		traits += ", descending"
	}
	return fmt.Sprintf("%s (%s)", c.name, traits)
}

func (c *column) parse(d *sortkey.Decimal, cell string) (sortkey.Fit, string) {
	if c.kind == date {
		fit, unit := d.ParseDate(cell, c.convention)
		if fit == sortkey.Neither && c.kindStated {
			return d.ParseDate(sortkey.ExtendDate(cell), c.convention)
		}
		return fit, unit
	}
	if c.suffix != "" {
		cell = strings.TrimSpace(strings.TrimSuffix(cell, c.suffix))
	}
	return d.ParseWritten(cell, c.convention)
}

var withSuffix = regexp.MustCompile(`^[-+]?[\d.,]*\d\p{Zs}*([\pL°][^\s\d]*)$`)

// infer settles whatever the user has not, from the first cells that hold anything.
// A column is numbers or dates if most of them are.
func (c *column) infer(cells []string, d dialect, decimal *sortkey.Convention) {
	asNumber, asDate := *c, *c
	asNumber.kind, asNumber.convention = number, sortkey.DecimalPoint
	if decimal != nil {
		asNumber.convention, asNumber.conventionStated = *decimal, true
	} else if d.delimiter == ';' {
		asNumber.convention = sortkey.DecimalComma
	}
	if asDate.kind = date; !c.conventionStated {
		asDate.convention = sortkey.MonthFirst
	}
	withUnit := asNumber
	if match := withSuffix.FindStringSubmatch(cells[0]); match != nil {
		withUnit.suffix = match[1]
	}
	switch numbers, dates := asNumber.fit(cells), asDate.fit(cells); {
	case c.kind == text:
	case c.kind == date, c.kind == undecided && 2*dates > len(cells):
		*c = asDate
	case withUnit.suffix != "" && withUnit.fit(cells) == len(cells):
		*c = withUnit
	case c.kind == number, 2*numbers > len(cells):
		*c = asNumber
	default:
		c.kind = text
	}
}

// fit counts the cells that c can read, and takes the convention that more of them need.
func (c *column) fit(cells []string) int {
	var value sortkey.Decimal
	var counts [sortkey.Twofold + 1]int
	for _, cell := range cells {
		fit, _ := c.parse(&value, cell)
		counts[fit]++
	}
	if !c.conventionStated && counts[sortkey.Opposite] > counts[sortkey.Preferred] {
		c.convention = c.convention.Other()
	}
	return len(cells) - counts[sortkey.Neither]
}

// Keys that start with these bytes are above all others, in either direction.
const (
	escape    = 0xFD
	emptyCell = 0xFE
)

var errStray = errors.New("a cell that is not of its column's kind")

// appendKey appends the cell's key, and notes what it shows of the column.
func (c *column) appendKey(key []byte, cell string, scratch *sortkey.Decimal, seen *evidence, at where) ([]byte, error) {
	if cell == "" {
		return append(key, emptyCell), nil
	}
	start := len(key)
	if c.kind == text {
		if !c.kindStated {
			seen.noteText(cell, scratch, at)
		}
		if key = sortkey.AppendText(key, cell); c.order.Descending {
			sortkey.Reverse(key[start:])
		}
	} else {
		switch fit, unit := c.parse(scratch, cell); {
		case fit == sortkey.Neither && sortkey.IsMissing(cell):
			seen.missing.note(cell, at)
			return append(key, emptyCell), nil
		case fit == sortkey.Neither, fit == sortkey.Opposite && c.conventionStated:
			return key, errStray
		default:
			seen.noteValue(cell, fit, unit, scratch.Scales(), at)
		}
		key = scratch.AppendKey(key, c.order)
	}
	if key[start] >= escape {
		key = append(key, 0)
		copy(key[start+1:], key[start:])
		key[start] = escape
	}
	return key, nil
}

// stray explains errStray.
func (c *column) stray(cell string) string {
	wanted := "a " + string(c.kind)
	if c.conventionStated {
		wanted += " with " + c.convention.String()
	}
	if c.kindStated {
		return fmt.Sprintf("%.60q in column %s is not %s; mend or empty the cell", cell, c.name, wanted)
	}
	return fmt.Sprintf("%.60q in column %s is not %s, as most of its cells are; mend or empty the cell, or say --by %s:text", cell, c.name, wanted, c.name)
}
