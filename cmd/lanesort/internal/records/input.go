package records

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// headBytes is how far into an input a Format may look for its header.
const headBytes = 1 << 20

// NoHeader is the line of the header in a file whose first row is data.
const NoHeader = -1

// An Input is a file or a stream.
type Input struct {
	Name string
	// Replaced says that the output will take this file's place.
	Replaced bool
	// Line is the number of the next line, and Newline the byte that ends one.
	Line    int
	Newline byte

	reader *bufio.Reader
	whole  *io.SectionReader // nil unless the input can be read again
}

// NewInput reads r from where it stands.
func NewInput(name string, r io.Reader) *Input {
	in := &Input{Name: name, Line: 1, Newline: '\n', reader: bufio.NewReaderSize(r, headBytes)}
	if file, ok := r.(*os.File); ok {
		info, statErr := file.Stat()
		offset, seekErr := file.Seek(0, io.SeekCurrent)
		if statErr == nil && seekErr == nil && info.Mode().IsRegular() && info.Size() > offset {
			in.whole = io.NewSectionReader(file, offset, info.Size()-offset)
		}
	}
	return in
}

// Head returns the start of what is left, and whether that is all. It consumes nothing.
func (in *Input) Head() (head string, all bool, err error) {
	peeked, err := in.reader.Peek(headBytes)
	head = string(peeked)
	if errors.Is(err, io.EOF) {
		in.reader.Reset(strings.NewReader(head)) // a terminal would ask for more
		return head, true, nil
	}
	return head, false, err
}

// Skip consumes a start of the Head.
func (in *Input) Skip(start string) {
	_, _ = in.reader.Discard(len(start)) // it has been read already
	in.Line += strings.Count(start, string(in.Newline))
}

// Size returns the bytes of the whole input, or -1 if they are not known.
func (in *Input) Size() int64 {
	if in.whole == nil {
		return -1
	}
	return in.whole.Size()
}

// Whole returns a second reader of the input, of which nothing has been consumed, or nil
// if it is longer than limit. To find out, it keeps that much of a stream in memory.
func (in *Input) Whole(limit int64) (*io.SectionReader, error) {
	if in.whole == nil {
		var kept pages
		size, rest := int64(0), in.reader
		for full := true; full && size <= limit; {
			page := make([]byte, headBytes)
			n, err := io.ReadFull(rest, page)
			if full = err == nil; !full && !isEnd(err) {
				return nil, err
			}
			kept, size = append(kept, page[:n]), size+int64(n)
		}
		// The replay lets go of each page once it is read.
		var replay []io.Reader
		for _, page := range kept {
			replay = append(replay, bytes.NewReader(page))
		}
		if size%headBytes == 0 && size > limit {
			replay = append(replay, rest)
		}
		in.reader = bufio.NewReaderSize(io.MultiReader(replay...), headBytes)
		if size > limit {
			return nil, nil
		}
		return io.NewSectionReader(kept, 0, size), nil
	}
	if in.whole.Size() > limit {
		return nil, nil
	}
	return io.NewSectionReader(in.whole, 0, in.whole.Size()), nil
}

func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// pages are bytes in pieces of headBytes, but for the last.
type pages [][]byte

func (p pages) ReadAt(dst []byte, offset int64) (n int, err error) {
	for n < len(dst) { // the SectionReader stays within them
		at := offset + int64(n)
		n += copy(dst[n:], p[at/headBytes][at%headBytes:])
	}
	return n, nil
}

// DecodeText makes the rest of the input UTF-8, and finds its Newline. It returns
// the encoding of its byte-order mark, which writes that mark again.
func (in *Input) DecodeText() (encoding.Encoding, error) {
	head, _, err := in.Head()
	marked := encoding.Nop
	for mark, e := range encodings {
		if err == nil && strings.HasPrefix(head, mark) {
			marked = e
			in.reader = bufio.NewReaderSize(transform.NewReader(in.reader, unicode.BOMOverride(transform.Nop)), headBytes)
			head, _, err = in.Head()
			break
		}
	}
	// A file from an old Mac may still have line feeds within its cells.
	if i := strings.IndexAny(head, "\r\n"); i >= 0 && !strings.HasPrefix(strings.TrimLeft(head[i:], "\r"), "\n") &&
		strings.Count(head, "\r") > strings.Count(head, "\n") {
		in.Newline = '\r'
	}
	return marked, err
}

var encodings = map[string]encoding.Encoding{
	utf8Mark:   unicode.UTF8BOM,
	"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

const utf8Mark = "\ufeff"

// Ending returns the line break that text uses first, or else that of the input.
func (in *Input) Ending(text string) string {
	if i := strings.IndexByte(text, in.Newline); i > 0 && text[i-1:i+1] == "\r\n" {
		return "\r\n"
	}
	return string(in.Newline)
}
