package array

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// NumPy's own limits.
const (
	maxHeaderBytes = 10000
	maxAxes        = 64
)

var errHeader = errors.New("the NumPy header is malformed")

func readNPY(r *bufio.Reader, size int64, progress Progress) (*Array, error) {
	header, headerBytes, err := readHeader(r, size)
	if err != nil {
		return nil, err
	}
	descriptor := strings.Trim(header.Descr.Type, `'`)
	t := byCode[strings.TrimLeft(descriptor, "<>|=")]
	if t == nil {
		return nil, fmt.Errorf("the NumPy type %.80s is not an integer, a bool, or a float or complex of up to 64 bits a part", header.Descr.Type)
	}
	a := &Array{shape: header.Descr.Shape, fortran: header.Descr.Fortran}
	a.bigEndian = descriptor[0] == '>' || descriptor[0] != '<' && hostIsBigEndian
	if len(a.shape) == 0 {
		a.shape = []int{1}
	}
	if len(a.shape) > maxAxes || slices.Min(a.shape) < 0 {
		return nil, errHeader
	}

	claimed, held := big.NewInt(int64(t.size)), size-headerBytes
	for _, extent := range a.shape {
		claimed.Mul(claimed, big.NewInt(int64(max(extent, 1))))
	}
	if slices.Contains(a.shape, 0) && claimed.Cmp(big.NewInt(math.MaxInt)) <= 0 {
		claimed.SetInt64(0)
	}
	switch claimed.Cmp(big.NewInt(held)) {
	case 1:
		return nil, fmt.Errorf("the file is truncated: its header claims %d bytes of data, and it holds %d", claimed, held)
	case -1:
		return nil, fmt.Errorf("the file holds %d bytes of data where its header claims %d; the rest would be lost", held, claimed)
	}
	if a.fortran {
		slices.Reverse(a.shape)
	}
	a.values, err = readRaw(r, held, t, a.bigEndian, progress)
	return a, err
}

// readHeader bounds the header's length, which npyio would allocate unchecked.
func readHeader(r *bufio.Reader, size int64) (header npy.Header, headerBytes int64, err error) {
	errTruncated := errors.New("the file is truncated within its NumPy header")
	lead, err := r.Peek(12)
	if err != nil {
		return header, 0, errTruncated
	}
	start, length := int64(10), int64(binary.LittleEndian.Uint16(lead[8:]))
	switch version := lead[6]; {
	case version == 2 || version == 3:
		start, length = 12, int64(binary.LittleEndian.Uint32(lead[8:]))
	case version != 1:
		return header, 0, fmt.Errorf("version %d of the NumPy format is not supported", version)
	}
	if start+length > size {
		return header, 0, errTruncated
	}
	if length > maxHeaderBytes {
		return header, 0, errHeader
	}
	whole := make([]byte, start+length)
	if _, err := io.ReadFull(r, whole); err != nil {
		return header, 0, err
	}
	header, err = parseHeader(string(whole[start:]))
	return header, start + length, err
}

// npyio slices the dictionary at fixed offsets and panics on any spelling but
// NumPy's, so it is given that spelling.
var headerFields = []*regexp.Regexp{
	regexp.MustCompile(`['"]descr['"]\s*:\s*('[^'{}:]*'|"[^"{}:]*"|\[)`),
	regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`),
	regexp.MustCompile(`['"]shape['"]\s*:\s*(\([-\d\s,]*\))`),
}

func parseHeader(dictionary string) (npy.Header, error) {
	var values []string
	for _, field := range headerFields {
		match := field.FindStringSubmatch(dictionary)
		if match == nil {
			return npy.Header{}, errHeader
		}
		values = append(values, strings.ReplaceAll(match[1], `"`, `'`))
	}
	if values[0] == "[" {
		return npy.Header{}, errors.New("the NumPy array holds records; save one field of it")
	}
	reader, err := npy.NewReader(bytes.NewReader(formatHeader(values[0], values[1], values[2])))
	if err != nil {
		return npy.Header{}, errHeader
	}
	return reader.Header, nil
}

// formatHeader makes a header of version 1. npyio's writer knows no Fortran order.
func formatHeader(descriptor, fortran, shape string) []byte {
	const lead, alignment = 10, 64
	dictionary := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }", descriptor, fortran, shape)
	dictionary += strings.Repeat(" ", alignment-1-(lead+len(dictionary))%alignment) + "\n"
	header := binary.LittleEndian.AppendUint16(slices.Concat(npy.Magic[:], []byte{1, 0}), uint16(len(dictionary)))
	return append(header, dictionary...)
}

func (a *Array) writeNPY(w io.Writer, progress Progress) error {
	t, order, fortran := a.values.elementType(), "<", "False"
	if t.size == 1 {
		order = "|"
	} else if a.bigEndian {
		order = ">"
	}
	extents := convert(a.shape, strconv.Itoa)
	if a.fortran {
		fortran = "True"
		slices.Reverse(extents)
	}
	shape := strings.Join(extents, ", ")
	if len(extents) == 1 {
		shape += ","
	}
	if _, err := w.Write(formatHeader("'"+order+t.code()+"'", fortran, "("+shape+")")); err != nil {
		return err
	}
	return writeRaw(w, a.values, a.bigEndian, progress)
}
