package table

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/records"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
)

// sampleRows is how many rows decide the delimiter and the header.
const sampleRows = 200

// A layout is the first rows of a file that are not blank, as one dialect reads them.
type layout struct {
	dialect
	rows    []sampleRow
	width   int   // the most usual count of cells above one, or else 1
	regular int   // rows of that width
	err     error // that ended the sample
}

type sampleRow struct {
	cells            []string
	line, start, end int
	afterBlank       bool
}

// sample reads head from start, which is on that line, to some way past the header's line.
func sample(d dialect, head string, start, line, headerLine int) layout {
	l, afterBlank := layout{dialect: d, width: 1}, false
	widths := map[int]int{}
	for start < len(head) && (len(l.rows) < sampleRows || line <= headerLine+sampleRows) {
		cells, length, err := d.split(nil, head[start:])
		if err != nil {
			l.err = fmt.Errorf("line %d: %w", line, err)
			break
		}
		blank := !d.holdsAny(cells, 0)
		if !blank {
			values := make([]string, len(cells))
			for i := range cells {
				values[i] = d.value(cells, i)
			}
			l.rows = append(l.rows, sampleRow{values, line, start, start + length, afterBlank})
			if widths[len(cells)]++; len(cells) > 1 && widths[len(cells)] >= l.regular {
				l.width, l.regular = len(cells), widths[len(cells)]
			}
		}
		line += strings.Count(head[start:start+length], string(d.newline))
		start, afterBlank = start+length, blank
	}
	return l
}

var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^\r\n"])"?[,;\t]*(\r\n?|\n|$)`)

// layouts returns the ways to read head, the likeliest first.
func (t *Table) layouts(head string, newline byte) []layout {
	// A comma is often part of a cell, so it loses a tie with a tab or a semicolon.
	delimiters, start, line := []byte{'\t', ';', ',', '|', newline}, 0, 1
	if match := separatorLine.FindStringSubmatch(head); match != nil {
		delimiters, start, line = []byte{match[1][0]}, len(match[0]), 2
	}
	if t.options.Delimiter != 0 {
		delimiters = []byte{t.options.Delimiter}
	}
	var layouts []layout
	for _, delimiter := range delimiters {
		l := sample(dialect{delimiter, newline, !t.options.NoQuotes}, head, start, line, t.options.HeaderLine)
		if l.regular > 0 || delimiter == delimiters[len(delimiters)-1] {
			layouts = append(layouts, l)
		}
	}
	slices.SortStableFunc(layouts, func(a, b layout) int { return cmp.Compare(b.regular, a.regular) })
	return layouts
}

// A header is where a file's rows start, and what its columns are.
type header struct {
	dialect
	names  []string // nil if it has none
	line   int
	end    int // of all that stays on top
	width  int
	places []int // of the keys
}

var errNoSuchColumn = errors.New("no such column")

func (t *Table) findHeader(head string, newline byte) (header, error) {
	layouts := t.layouts(head, newline)
	best := layouts[0]
	if len(best.rows) == 0 && best.err == nil {
		return header{dialect: best.dialect, end: len(head)}, nil
	}
	var failure error
	for _, l := range layouts {
		h, err := t.headerOf(l)
		if err == nil && l.delimiter == ';' && len(layouts) > 1 && h.names == nil {
			err = doubtDelimiter(l, layouts[1])
		}
		if !errors.Is(err, errNoSuchColumn) {
			return h, err
		}
		failure = cmp.Or(failure, l.err)
	}
	return header{}, cmp.Or(failure, t.explainColumns(best))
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
		h.end, row = l.rows[0].start, -1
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
		h.names, h.line, h.end = l.rows[row].cells, l.rows[row].line, l.rows[row].end
		h.width = len(h.names)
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

func (r sampleRow) filled() (count int) {
	for _, cell := range r.cells {
		count += min(len(cell), 1)
	}
	return count
}

func (l layout) isTitle(r sampleRow) bool {
	isComment := strings.HasPrefix(r.cells[0], "# ") && len(r.cells) != l.width
	return isComment || r.cells[0] != "" && 2*r.filled() <= l.width && (r.filled() == 1 || len(r.cells) != l.width)
}

// titleRows is how far down a blank row may still be what sets off a title.
const titleRows = 12

// firstFullRow returns the first row below any titles.
func (l layout) firstFullRow() int {
	first := max(slices.IndexFunc(l.rows, func(r sampleRow) bool { return !l.isTitle(r) }), 0)
	// Details of an export may fill their rows, but then a blank row and a fuller one follow.
	fullest := 0
	for i, r := range l.rows[first:min(first+titleRows, len(l.rows))] {
		if i > 0 && r.afterBlank && r.filled() >= fullest && l.heads(first+i) && !l.hasValue(first+i) {
			return first + i
		}
		fullest = max(fullest, r.filled())
	}
	return first
}

func (l layout) hasValue(row int) bool {
	var scratch sortkey.Decimal
	return slices.ContainsFunc(l.rows[row].cells, func(cell string) bool { return isValue(&scratch, cell) })
}

// heads reports whether the row has text above a column that is otherwise numbers or dates.
func (l layout) heads(row int) bool {
	var scratch sortkey.Decimal
	for place, name := range l.rows[row].cells {
		if name == "" || sortkey.IsMissing(name) || isValue(&scratch, name) {
			continue
		}
		lead := 0
		for _, r := range l.rows[row+1:] {
			switch {
			case place >= len(r.cells) || r.cells[place] == "" || sortkey.IsMissing(r.cells[place]):
			case isValue(&scratch, r.cells[place]):
				lead++
			default:
				lead--
			}
		}
		if lead > 0 {
			return true
		}
	}
	return false
}

// label matches what pivot tables and pandas name columns with.
var label = regexp.MustCompile(`^((19|20)\d\d(-\d\d-\d\d)?)$`)

// isData reports whether the first full row is a row like the others, and no header.
func (l layout) isData(row int) (bool, error) {
	if l.heads(row) || !l.hasValue(row) && row+1 == len(l.rows) {
		return false, nil
	}
	var scratch sortkey.Decimal
	r := l.rows[row]
	values := slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return !isValue(&scratch, cell) })
	if len(values) == 0 {
		return false, nil
	}
	labels := !slices.ContainsFunc(values, func(v string) bool { return !label.MatchString(v) })
	if labels && row+1 < len(l.rows) {
		// Years above years are data.
		place := slices.Index(r.cells, values[0])
		below := l.rows[row+1].cells
		labels = place >= len(below) || !label.MatchString(below[place])
	}
	counts := len(values) > 1 && values[0] == "0" && values[1] == "1"
	switch titled := row > 0 && !strings.HasPrefix(l.rows[row-1].cells[0], "#"); {
	case titled && l.delimiter == ',' && l.width == 2 && len(l.rows[row-1].cells) == 1 && len(values) == 2:
		return false, fmt.Errorf("line %d: the comma may be a decimal comma or the start of another column; name the column in --by, or say --header %d", r.line, l.rows[row-1].line)
	case labels || counts || titled:
		return false, fmt.Errorf("line %d may be a header or a row of data; give the header's line with --header, or say --no-header", r.line)
	}
	return true, nil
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
