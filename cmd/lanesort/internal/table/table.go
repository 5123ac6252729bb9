// Package table is the format of CSV and TSV files, as programs and spreadsheets save them.
package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/records"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
)

// Options say what to sort by, and whatever is not to be found from the file.
type Options struct {
	By         []string // each a name or a position, with its modifiers
	Order      sortkey.Order
	Delimiter  byte
	NoQuotes   bool
	HeaderLine int // or records.NoHeader
	Decimal    *sortkey.Convention
}

// A Table is a records.Format whose values are the untouched rows.
type Table struct {
	options Options
	columns []column
	settled []bool // for each column, whether its cells have been sampled

	input  where
	header header // of the current input
	first  header // of the first that has rows
	from   string // that input's name
	page   records.Page

	mu       sync.Mutex
	evidence []evidence
	oddRow   example // its cell says what it looks like
}

// New checks the options.
func New(options Options) (*Table, error) {
	t := &Table{options: options, settled: make([]bool, len(options.By)), evidence: make([]evidence, len(options.By))}
	for _, spec := range options.By {
		c, err := parseColumn(spec, options.Order)
		if err != nil {
			return nil, err
		}
		t.columns = append(t.columns, c)
	}
	if len(t.columns) == 0 {
		return nil, errors.New("--by names no column")
	}
	return t, nil
}

// Open implements records.Format.
func (t *Table) Open(in *records.Input) error {
	encoding, err := in.DecodeText()
	if err != nil {
		return err
	}
	head, all, err := in.Head()
	if err != nil {
		return err
	}
	if strings.HasPrefix(head, "PK\x03\x04") || strings.HasPrefix(head, "\x1f\x8b") || strings.HasPrefix(head, "\x93NUMPY") {
		return errors.New("it is a workbook, an archive or an array; --by takes CSV or TSV")
	}
	if 4*strings.Count(head, "\x00") > len(head) { // its line breaks would be cut in two
		return errors.New("it is full of zero bytes, as binary is, or UTF-16 without a byte-order mark; save it as UTF-8")
	}
	if whole := strings.LastIndexByte(head, in.Newline) + 1; !all {
		if head = head[:whole]; whole == 0 {
			return errors.New("line 1: the header is longer than 1 MiB")
		}
	}
	if t.header, err = t.findHeader(head, in.Newline); err != nil {
		return err
	}
	t.input = where{input: t.input.input + 1, name: in.Name}
	if line := t.header.unitsLine; line > 0 {
		t.oddRow.note(fmt.Sprintf("a second header, which --header %d would keep on top", line), where{t.input.input, line, in.Name})
	}
	top := head[:t.header.end]
	in.Skip(top)
	if t.header.places == nil && !all {
		return errors.New("its first MiB is blank")
	}
	if t.page.Ending == "" || t.header.places != nil && (t.first.places == nil || in.Replaced) {
		t.page = records.Page{Encoding: encoding, Top: strings.Clone(top), Ending: in.Ending(head)}
	}
	switch h := t.header; {
	case h.places == nil:
	case t.first.places == nil:
		t.first, t.from = h, in.Name
		for i := range t.columns {
			t.columns[i].place = h.places[i]
		}
	case h.delimiter != t.first.delimiter || h.newline != t.first.newline:
		return fmt.Errorf("its cells or lines are not set off as those of %s are, so their rows cannot share a file", t.from)
	case !slices.EqualFunc(h.names, t.first.names, strings.EqualFold):
		return fmt.Errorf("line %d: the header is %s, but that of %s is %s", max(h.line, 1), describeNames(h.names), t.from, describeNames(t.first.names))
	}
	return nil
}

func describeNames(names []string) string {
	if names == nil {
		return "missing"
	}
	return list(names)
}

// Cut implements records.Format.
func (t *Table) Cut(text string) int { return t.header.cut(text) }

// Encoder implements records.Format.
func (t *Table) Encoder(block records.Block) func(*records.Batch) error {
	if slices.Contains(t.settled, false) {
		t.infer(block.Text)
	}
	e := &encoder{header: t.header, columns: slices.Clone(t.columns), seen: make([]evidence, len(t.columns)), at: t.input}
	return func(b *records.Batch) error {
		err := e.encode(block, b)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.oddRow.merge(e.footer)
		t.oddRow.merge(e.repeat)
		for i := range e.seen {
			t.evidence[i].merge(&e.seen[i])
		}
		return err
	}
}

// infer settles each column that has its first values in these rows.
func (t *Table) infer(rows string) {
	samples := make([][]string, len(t.columns))
	var cells []string
	for rows != "" {
		var length int
		cells, length, _ = t.header.split(cells[:0], rows) // the encoder will report it
		for i, c := range t.columns {
			if cell := t.header.value(cells, c.place); !t.settled[i] && cell != "" && !sortkey.IsMissing(cell) {
				samples[i] = append(samples[i], cell)
			}
		}
		rows = rows[length:]
	}
	for i, cells := range samples {
		if len(cells) > 0 {
			t.columns[i].infer(cells, t.header.dialect, t.options.Decimal)
			t.settled[i] = true
		}
	}
}

// Finish implements records.Format.
func (t *Table) Finish() error {
	for i := range t.columns {
		if err := t.evidence[i].doubt(&t.columns[i], t.first.dialect); err != nil {
			return err
		}
	}
	return nil
}

// Write implements records.Format.
func (t *Table) Write(ctx context.Context, w io.Writer, sorted *records.Sorter) error {
	if sorted.Config().Positions {
		return sorted.WritePositions(ctx, w)
	}
	return sorted.WriteRows(ctx, w, t.page)
}

// Describe implements records.Format.
func (t *Table) Describe() (kind, remark string) {
	var keys []string
	for i := range t.columns {
		keys = append(keys, t.columns[i].String())
	}
	if remark = "no header"; t.first.names != nil {
		remark = fmt.Sprintf("the header is line %d", t.first.line)
	}
	if odd := t.oddRow; odd.found() {
		remark += fmt.Sprintf("\nwarning: %s: line %d was sorted as a row, but looks like %s", odd.name, odd.line, odd.cell)
	}
	return "rows by " + strings.Join(keys, ", "), remark
}
