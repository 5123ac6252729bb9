package records

import (
	"context"
	"errors"
	"io"
	"strconv"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const outputBytes = 256 << 10

// Write writes start, and then what format appends for each record. It fills one
// buffer while another is written.
func (s *Sorter) Write(ctx context.Context, w io.Writer, start []byte, format func(dst, key, value []byte) []byte) error {
	var writer errgroup.Group
	filling, writing := start, []byte(nil)
	flush := func() error {
		if err := writer.Wait(); err != nil {
			return err
		}
		filling, writing = writing[:0], filling
		writer.Go(func() error {
			_, err := w.Write(writing)
			return err
		})
		return nil
	}
	err := s.Each(ctx, func(key, value []byte) error {
		if filling = format(filling, key, value); len(filling) < outputBytes {
			return nil
		}
		return flush()
	})
	if err == nil && len(filling) > 0 {
		err = flush()
	}
	if failed := writer.Wait(); err == nil {
		return failed
	}
	return err
}

// WritePositions writes a line for each record under Config.Positions.
func (s *Sorter) WritePositions(ctx context.Context, w io.Writer) error {
	return s.Write(ctx, w, nil, func(dst, _, value []byte) []byte {
		return append(strconv.AppendInt(dst, Position(value), 10), '\n')
	})
}

// A Page is what a text file has beside its rows.
type Page struct {
	Encoding encoding.Encoding
	Top      string // titles, comments and the header
	Ending   string // for a row that has no line break
}

// WriteRows writes the page, with each record's value as a row.
func (s *Sorter) WriteRows(ctx context.Context, w io.Writer, page Page) (err error) {
	start := []byte(page.Top)
	switch page.Encoding {
	case encoding.Nop, nil:
	case unicode.UTF8BOM: // whose encoder would replace bytes that are not UTF-8
		start = append([]byte(utf8Mark), start...)
	default:
		encoded := transform.NewWriter(w, page.Encoding.NewEncoder())
		defer func() { err = errors.Join(err, encoded.Close()) }()
		w = encoded
	}
	open := func(row []byte) bool { return len(row) > 0 && row[len(row)-1] != '\n' && row[len(row)-1] != '\r' }
	if open([]byte(page.Top)) && s.heldRecords > 0 {
		start = append(start, page.Ending...)
	}
	newline := page.Ending[len(page.Ending)-1:]
	return s.Write(ctx, w, start, func(dst, _, row []byte) []byte {
		switch dst = append(dst, row...); {
		case open(row):
			return append(dst, page.Ending...)
		case newline == "\n" && dst[len(dst)-1] == '\r':
			return append(dst, newline...)
		}
		return dst
	})
}
