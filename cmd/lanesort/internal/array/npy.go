package array

import (
	"bufio"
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
)

const npyMagic = "\x93NUMPY"

// NumPy's own limits.
const (
	maxHeaderBytes = 10000
	maxAxes        = 64
)

var errHeader = errors.New("the NumPy header is malformed")

func readNPY(r *bufio.Reader, size int64, progress Progress) (*Array, error) {
	dictionary, headerBytes, err := readHeader(r, size)
	if err != nil {
		return nil, err
	}
	a := new(Array)
	descriptor, err := a.parseHeader(dictionary)
	if err != nil {
		return nil, err
	}
	t := byCode[strings.TrimLeft(descriptor, "<>|=")]
	if t == nil {
		return nil, fmt.Errorf("the NumPy type '%.80s' is not an integer, a bool, or a float or complex of up to 64 bits a part", descriptor)
	}
	a.bigEndian = descriptor[0] == '>' || descriptor[0] != '<' && hostIsBigEndian
	if len(a.shape) == 0 {
		a.shape = []int{1}
	}
	if len(a.shape) > maxAxes {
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

func readHeader(r *bufio.Reader, size int64) (dictionary string, headerBytes int64, err error) {
	errTruncated := errors.New("the file is truncated within its NumPy header")
	lead, err := r.Peek(12)
	if err != nil {
		return "", 0, errTruncated
	}
	start, length := int64(10), int64(binary.LittleEndian.Uint16(lead[8:]))
	switch version := lead[6]; {
	case version == 2 || version == 3:
		start, length = 12, int64(binary.LittleEndian.Uint32(lead[8:]))
	case version != 1:
		return "", 0, fmt.Errorf("version %d of the NumPy format is not supported", version)
	}
	if start+length > size {
		return "", 0, errTruncated
	}
	if length > maxHeaderBytes {
		return "", 0, errHeader
	}
	whole := make([]byte, start+length)
	_, err = io.ReadFull(r, whole)
	return string(whole[start:]), start + length, err
}

// The header is a Python dictionary, which other writers spell in their own ways.
var (
	descriptorField = regexp.MustCompile(`['"]descr['"]\s*:\s*('[^']*'|"[^"]*"|\[)`)
	fortranField    = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeField      = regexp.MustCompile(`['"]shape['"]\s*:\s*\(((?:\s*\d+L?\s*,)*\s*(?:\d+L?\s*)?)\)`)
	digits          = regexp.MustCompile(`\d+`)
)

// parseHeader sets the shape and the order of a.
func (a *Array) parseHeader(dictionary string) (descriptor string, err error) {
	descr, fortran := descriptorField.FindStringSubmatch(dictionary), fortranField.FindStringSubmatch(dictionary)
	shape := shapeField.FindStringSubmatch(dictionary)
	switch {
	case descr == nil || fortran == nil || shape == nil:
		return "", errHeader
	case descr[1] == "[":
		return "", errors.New("the NumPy array holds records; save one field of it")
	}
	for _, text := range digits.FindAllString(shape[1], -1) {
		extent, err := strconv.Atoi(text)
		if err != nil {
			return "", errHeader
		}
		a.shape = append(a.shape, extent)
	}
	a.fortran = fortran[1] == "True"
	return strings.Trim(descr[1], `'"`), nil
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
	const lead, alignment = 10, 64
	dictionary := fmt.Sprintf("{'descr': '%s%s', 'fortran_order': %s, 'shape': (%s), }", order, t.code(), fortran, shape)
	dictionary += strings.Repeat(" ", alignment-1-(lead+len(dictionary))%alignment) + "\n"
	header := binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(dictionary)))
	if _, err := w.Write(append(header, dictionary...)); err != nil {
		return err
	}
	return writeRaw(w, a.values, a.bigEndian, progress)
}
