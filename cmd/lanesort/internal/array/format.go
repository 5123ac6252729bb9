package array

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
)

// A Format is a kind of file.
type Format string

// The formats.
const (
	Text Format = "text"
	NPY  Format = "npy"
	Raw  Format = "raw" // little-endian, in C order
)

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

// Read reads size bytes. Without a format, they are NPY if they start as that
// does, Raw if a type is given, and otherwise Text.
func Read(r io.Reader, size int64, format Format, t *Type, progress Progress) (file File, err error) {
	if size > math.MaxInt-bytes.MinRead {
		return file, fmt.Errorf("%d bytes are more than this machine can address", size)
	}
	in := bufio.NewReaderSize(r, 1<<16)
	start, _ := in.Peek(4096) // a failure comes again from the next read
	isNPY := bytes.HasPrefix(start, []byte(npyMagic))
	switch file.Format = format; {
	case format == NPY && !isNPY:
		return file, errors.New("it does not start as a NumPy file does")
	case format != "":
	case isNPY:
		file.Format = NPY
	case bytes.HasPrefix(start, []byte("PK\x03\x04")) && t == nil:
		return file, errors.New("it is a zip archive; unpack it first, as a .npz file holds a .npy for each array")
	case t == nil:
		file.Format = Text
	case linesOfNumbers.Match(start):
		return file, errors.New("--type means raw binary, but this looks like text; say which with --from text or --from raw")
	default:
		file.Format = Raw
	}

	var v vector
	switch {
	case file.Format == NPY:
		if file.Array, err = readNPY(in, size, progress); err == nil && t != nil && t.name != file.TypeName() {
			err = fmt.Errorf("it holds %s, but --type is %s", file.TypeName(), t.name)
		}
		return file, err
	case file.Format == Text:
		v, file.Header, err = readText(in, size, t, progress)
	case t == nil:
		err = errors.New("raw binary needs --type")
	default:
		v, err = readRaw(in, size, t, false, progress)
	}
	if err == nil {
		file.Array = flat(v)
	}
	return file, err
}

// Write writes the array. NPY keeps the byte order and memory order that it was read with.
func (a *Array) Write(w io.Writer, format Format, progress Progress) error {
	switch {
	case format == Text:
		return a.rowMajor().writeText(w, progress)
	case a.values.elementType() == exactType:
		return errors.New("no binary type holds all these numbers exactly; write text, or round them with --from text --type float64")
	case format == NPY:
		return a.writeNPY(w, progress)
	}
	return writeRaw(w, a.rowMajor().values, false, progress)
}
