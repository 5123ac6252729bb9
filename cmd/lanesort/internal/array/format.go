package array

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
)

// A Format is a kind of file.
type Format string

// The formats.
const (
	Text Format = "text"
	NPY  Format = "npy"
	Raw  Format = "raw" // little-endian, in C order
	// These are Text that is only written.
	CSV Format = "csv"
	TSV Format = "tsv"
)

// separators stand between the numbers of a line.
var separators = map[Format]byte{Text: ' ', CSV: ',', TSV: '\t'}

// IsText reports whether f is some kind of text.
func (f Format) IsText() bool { return separators[f] != 0 }

// Options say how to read, sort and write numbers. Any but the Request may be zero.
type Options struct {
	Request
	From, To Format
	Type     *Type

	// These are for text.
	HeaderLine int // the last line above the numbers, or records.NoHeader
	Decimal    *sortkey.Convention
	MoveLines  bool // write the lines as they were read, under their header
}

func (o Options) roundsToBinary() bool { return !o.Indices && (o.To == NPY || o.To == Raw) }

// Progress is told of each stage of the work, and returns a function that any
// goroutine calls after each of its steps.
type Progress func(stage string, steps int) (advance func())

// A File is an Array as it was read.
type File struct {
	*Array
	Format Format
	Header string // the lines of text that were skipped before the numbers
}

var linesOfNumbers = regexp.MustCompile(`^(\x{FEFF})?([\pL_#"][ -~]*\r?\n)?([-+.eE\d \t]*\d[ \t]*\r?\n\s*){2,}[-+.eE\d]*$`)

// Detect returns the format of a file that starts with head. Unless From says, it
// is NPY if it starts as that does, Raw if a type is given, and otherwise Text.
func (o Options) Detect(head string) (Format, error) {
	isNPY := strings.HasPrefix(head, npyMagic)
	switch {
	case o.From == NPY && !isNPY:
		return "", errors.New("it does not start as a NumPy file does")
	case o.From == Raw && o.Type == nil:
		return "", errors.New("raw binary needs --type")
	case o.From != "":
		return o.From, nil
	case isNPY:
		return NPY, nil
	case strings.HasPrefix(head, "PK\x03\x04") && o.Type == nil:
		return "", errors.New("it is a zip archive; unpack it first, as a .npz file holds a .npy for each array")
	case o.Type == nil:
		return Text, nil
	case linesOfNumbers.MatchString(head[:min(len(head), detectBytes)]):
		return "", errors.New("--type means raw binary, but this looks like text; say which with --from text or --from raw")
	}
	return Raw, nil
}

const detectBytes = 4096

// Read reads size bytes into memory. The format and the type may be zero.
func Read(r io.Reader, size int64, format Format, t *Type, progress Progress) (File, error) {
	return Options{From: format, Type: t}.read(r, size, math.MaxInt64, progress)
}

func (o Options) read(r io.Reader, size, mostLines int64, progress Progress) (file File, err error) {
	if size > math.MaxInt-bytes.MinRead {
		return file, fmt.Errorf("%d bytes are more than this machine can address", size)
	}
	in := bufio.NewReaderSize(r, 1<<16)
	start, _ := in.Peek(detectBytes) // a failure comes again from the next read
	if file.Format, err = o.Detect(string(start)); err != nil {
		return file, err
	}
	var v vector
	switch file.Format {
	case NPY:
		file.Array, err = readNPY(in, size, o.Type, progress)
		return file, err
	case Text:
		v, file.Header, err = o.readText(in, size, mostLines, progress)
	default:
		v, err = readRaw(in, size, o.Type, false, progress)
	}
	if err == nil {
		file.Array = flat(v)
	}
	return file, err
}

// Write writes the array. NPY keeps the byte order and memory order that it was read with.
func (a *Array) Write(w io.Writer, format Format, progress Progress) error {
	switch format {
	case NPY:
		if _, err := w.Write(encodeNPY(a.values.elementType(), a.shape, a.fortran, a.bigEndian)); err != nil {
			return err
		}
		return writeRaw(w, a.values, a.bigEndian, progress)
	case Raw:
		return writeRaw(w, a.rowMajor().values, false, progress)
	}
	return a.rowMajor().writeText(w, format, progress)
}
