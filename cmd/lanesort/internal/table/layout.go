package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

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
	cells       []string
	text        string
	line, start int
	afterBlank  bool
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
			l.rows = append(l.rows, sampleRow{values, head[start : start+length], line, start, afterBlank})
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
