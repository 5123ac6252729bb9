package table

import (
	"errors"
	"strings"
)

// A dialect is how a file sets off its cells and rows. It follows RFC 4180, but a quote
// is special only at the start of a cell, and spaces around a cell do not count.
type dialect struct {
	delimiter byte // the newline again in a file of one column
	newline   byte
	quotes    bool
}

var errOpenQuote = errors.New(`a cell starts with a quote that is not closed at a cell's end; double each quote within a cell, or say --no-quotes`)

// split appends the cells of the first row, as they are written, and returns the row's length.
func (d dialect) split(cells []string, text string) (_ []string, length int, err error) {
	for i := 0; ; i++ {
		for i < len(text) && text[i] == ' ' && d.delimiter != ' ' {
			i++
		}
		start, closed := i, i
		if d.quotes && i < len(text) && text[i] == '"' {
			if closed = closingQuote(text, i) + 1; closed == 0 {
				return cells, len(text), errOpenQuote
			}
			i = closed
		}
		for i < len(text) && text[i] != d.delimiter && text[i] != d.newline {
			i++
		}
		// A stray quote would take in all rows up to the next.
		if start < closed && closed < i && trim(text[closed:i]) != "" && strings.IndexByte(text[start:closed], d.newline) >= 0 {
			return cells, len(text), errOpenQuote
		}
		if cells = append(cells, text[start:i]); i == len(text) || text[i] == d.newline {
			return cells, min(i+1, len(text)), nil
		}
	}
}

// closingQuote returns the place of the quote that closes the one at open, or -1.
func closingQuote(text string, open int) int {
	for i := open + 1; ; i += 2 {
		skipped := strings.IndexByte(text[i:], '"')
		if skipped < 0 {
			return -1
		}
		if i += skipped; i+1 == len(text) || text[i+1] != '"' {
			return i
		}
	}
}

// cut returns the length of the whole rows that text starts with. It goes from quote to quote.
func (d dialect) cut(text string) (whole int) {
	for i := 0; ; {
		unquoted, _, found := strings.Cut(text[i:], `"`)
		if !d.quotes {
			unquoted, found = text, false
		}
		if last := strings.LastIndexByte(unquoted, d.newline); last >= 0 {
			whole = i + last + 1
		}
		if i += len(unquoted); !found {
			return whole
		}
		if d.startsCell(text, i) {
			if i = closingQuote(text, i); i < 0 {
				return whole
			}
		}
		i++
	}
}

func (d dialect) startsCell(text string, i int) bool {
	for i > 0 && text[i-1] == ' ' && d.delimiter != ' ' {
		i--
	}
	return i == 0 || text[i-1] == d.delimiter || text[i-1] == d.newline
}

func isSpace(c byte) bool { return c == ' ' || c == '\r' || c == '\t' || c == '\n' }

func trim(cell string) string {
	for cell != "" && isSpace(cell[len(cell)-1]) {
		cell = cell[:len(cell)-1]
	}
	for cell != "" && isSpace(cell[0]) {
		cell = cell[1:]
	}
	return cell
}

// value returns what the cell at that place holds. A short row ends in empty cells.
func (d dialect) value(cells []string, place int) string {
	if place >= len(cells) {
		return ""
	}
	cell := trim(cells[place])
	if !d.quotes || len(cell) < 2 || cell[0] != '"' || closingQuote(cell, 0) != len(cell)-1 {
		return cell
	}
	if cell = cell[1 : len(cell)-1]; strings.IndexByte(cell, '"') >= 0 {
		cell = strings.ReplaceAll(cell, `""`, `"`)
	}
	return trim(cell)
}

// holdsAny reports whether a cell from that place on is not empty.
func (d dialect) holdsAny(cells []string, from int) bool {
	for place := from; place < len(cells); place++ {
		if d.value(cells, place) != "" {
			return true
		}
	}
	return false
}
