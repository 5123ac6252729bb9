package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/records"
)

// A header is where a file's rows start, and what its columns are.
type header struct {
	dialect
	names  []string // nil if it has none
	line   int
	end    int // of all that stays on top
	width  int
	places []int  // of the keys
	row    string // as it is written
	ragged bool   // a row may have any number of cells
	// unitsLine is that of the first row, if it has text above a column of numbers or dates.
	unitsLine int
}

var total = regexp.MustCompile(`(?i)^((grand |sub)?totals?|sum|summe|gesamt)\s*:?$`)

// isFooter reports whether a row is like those that a report ends with.
func (h header) isFooter(cells []string) bool {
	for place := range cells {
		if cell := h.value(cells, place); cell != "" {
			return len(cells) == 1 && h.width > 1 || total.MatchString(cell)
		}
	}
	return false
}

var errNoSuchColumn = errors.New("no such column")

func (t *Table) findHeader(head string, newline byte) (header, error) {
	layouts := t.layouts(head, newline)
	best := layouts[0]
	if len(best.rows) == 0 && best.err == nil {
		return header{dialect: best.dialect, end: len(head)}, nil
	}
	for _, l := range layouts {
		h, err := t.headerOf(l)
		if err == nil && l.delimiter == ';' && len(layouts) > 1 && h.names == nil {
			err = doubtDelimiter(l, layouts[1])
		}
		if !errors.Is(err, errNoSuchColumn) {
			return h, err
		}
	}
	return header{}, t.explainColumns(best)
}

var separatingComma = regexp.MustCompile(`(^|\D),|,(\D|$)`)

func doubtDelimiter(semicolons, other layout) error {
	if other.delimiter == ',' && other.regular == semicolons.regular && slices.ContainsFunc(semicolons.rows[0].cells, separatingComma.MatchString) {
		return fmt.Errorf("line %d: either semicolons or commas may set off the cells; say which with --delimiter", semicolons.rows[0].line)
	}
	return nil
}

// position reads a column's name as its place, if it can be one in a table of that width.
func position(name string, width int) (place int, ok bool) {
	n, err := strconv.Atoi(strings.TrimPrefix(name, "#"))
	return n - 1, err == nil && 1 <= n && n <= width
}

func (t *Table) headerOf(l layout) (header, error) {
	h := header{dialect: l.dialect, width: l.width}
	if len(l.rows) == 0 {
		return h, errNoSuchColumn
	}
	byName := slices.ContainsFunc(t.columns, func(c column) bool { _, ok := position(c.name, l.width); return !ok })
	row := l.firstFullRow()
	switch stated := t.options.HeaderLine; {
	case stated == records.NoHeader:
		h.end, h.ragged, row = l.rows[0].start, true, -1
	case stated > 0:
		if row = slices.IndexFunc(l.rows, func(r sampleRow) bool { return r.line == stated }); row < 0 {
			return h, fmt.Errorf("--header %d: no row with any text starts on that line", stated)
		}
	case byName:
		row = l.rowNaming(t.columns)
	case l.regular > 0 && 2*l.wideRows() < len(l.rows) && t.onlyFirstColumn():
		return h, errNoSuchColumn // the delimiter is only in some cells of a single column
	default:
		isData, err := l.isData(row)
		if err != nil {
			return h, err
		} else if isData {
			h.end, row = l.rows[row].start, -1
		}
	}
	if row >= 0 {
		r := l.rows[row]
		h.names, h.line, h.end, h.row = r.cells, r.line, r.start+len(r.text), r.text
		if h.width = len(h.names); row+1 < len(l.rows) && l.heads(row+1) && !l.hasValue(row+1) {
			h.unitsLine = l.rows[row+1].line
		}
	} else {
		for _, r := range l.rows {
			h.width = max(h.width, len(r.cells))
		}
	}
	for _, c := range t.columns {
		// Under --header the names may be further up, as above a row of units.
		place, err := 0, errNoSuchColumn
		for above := row; above >= 0 && errors.Is(err, errNoSuchColumn) && (above == row || t.options.HeaderLine > 0); above-- {
			place, err = l.rows[above].find(c.name)
		}
		if at, ok := position(c.name, h.width); ok && errors.Is(err, errNoSuchColumn) {
			place, err = at, nil
		}
		if err != nil {
			return h, err
		}
		h.places = append(h.places, place)
	}
	return h, nil
}

func (t *Table) onlyFirstColumn() bool {
	return !slices.ContainsFunc(t.columns, func(c column) bool { _, ok := position(c.name, 1); return !ok })
}

func (l layout) wideRows() (count int) {
	for _, r := range l.rows {
		count += min(len(r.cells)-1, 1)
	}
	return count
}

// find prefers a name as it is written to one in another letter case.
func (r sampleRow) find(name string) (place int, err error) {
	name = norm.NFC.String(name)
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		matches := func(cell string) bool { return equal(norm.NFC.String(cell), name) }
		if place = slices.IndexFunc(r.cells, matches); place < 0 {
			continue
		}
		if again := slices.IndexFunc(r.cells[place+1:], matches); again >= 0 {
			return 0, fmt.Errorf("line %d: columns %d and %d are both named %q; give a position instead", r.line, place+1, place+again+2, name)
		}
		return place, nil
	}
	return 0, errNoSuchColumn
}

// rowNaming returns the first row that has every column that is given by name, or -1.
// A title that happens to be such a name gives way to a fuller row.
func (l layout) rowNaming(columns []column) int {
	hasAll := func(r sampleRow) bool {
		return !slices.ContainsFunc(columns, func(c column) bool {
			_, isPosition := position(c.name, l.width)
			_, err := r.find(c.name)
			return !isPosition && errors.Is(err, errNoSuchColumn)
		})
	}
	row := slices.IndexFunc(l.rows, func(r sampleRow) bool { return hasAll(r) && !l.isTitle(r) })
	if row < 0 {
		row = slices.IndexFunc(l.rows, func(r sampleRow) bool { return hasAll(r) && len(r.cells) > 1 })
	}
	// A name that is misspelt may be the value of a cell further down.
	if first := l.firstFullRow(); row > first+1 && !l.rows[row].afterBlank && l.heads(first) && !l.heads(row) {
		return -1
	}
	return row
}

func (t *Table) explainColumns(l layout) error {
	if len(l.rows) == 0 {
		return l.err
	}
	r := l.rows[l.firstFullRow()]
	if stated := slices.IndexFunc(l.rows, func(r sampleRow) bool { return r.line == t.options.HeaderLine }); stated >= 0 {
		r = l.rows[stated]
	}
	for _, c := range t.columns {
		_, isPosition := position(c.name, len(r.cells))
		_, err := r.find(c.name)
		switch _, notNumber := strconv.Atoi(strings.TrimPrefix(c.name, "#")); {
		case isPosition || err == nil && t.options.HeaderLine != records.NoHeader:
		case notNumber == nil:
			return fmt.Errorf("line %d: there is no column %s; positions go from 1 to %d", r.line, c.name, len(r.cells))
		case t.options.HeaderLine == records.NoHeader:
			return fmt.Errorf("with --no-header, give the position of column %q", c.name)
		case strings.Contains(c.name, ":"):
			return fmt.Errorf("line %d: there is no column %q among %s; a name may be followed by %s", r.line, c.name, list(r.cells), modifiers)
		default:
			return fmt.Errorf("line %d: there is no column %q among %s", r.line, c.name, list(r.cells))
		}
	}
	return errors.New("no row has all the columns of --by; give the header's line with --header")
}

func list(names []string) string {
	const most = 20
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
