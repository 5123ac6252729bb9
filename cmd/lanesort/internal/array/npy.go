package array

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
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

// An npyHeader describes the array that follows it.
type npyHeader struct {
	*Type
	shape              []int // as in Array
	fortran, bigEndian bool
	length             int      // its own, in bytes
	claimed            *big.Int // bytes of data
}

// npyHeadBytes holds any header.
const npyHeadBytes = 12 + maxHeaderBytes

// parseNPY reads the header from a file's first npyHeadBytes, or from all of it.
func parseNPY(head string) (h npyHeader, err error) {
	errTruncated := errors.New("the file is truncated within its NumPy header")
	if len(head) < 12 {
		return h, errTruncated
	}
	start, length := 10, int64(binary.LittleEndian.Uint16([]byte(head[8:10])))
	switch version := head[6]; {
	case version == 2 || version == 3:
		start, length = 12, int64(binary.LittleEndian.Uint32([]byte(head[8:12])))
	case version != 1:
		return h, fmt.Errorf("version %d of the NumPy format is not supported", version)
	}
	if int64(start)+length > int64(len(head)) && len(head) < npyHeadBytes {
		return h, errTruncated
	}
	if length > maxHeaderBytes {
		return h, errHeader
	}
	h.length = start + int(length)
	descriptor, err := h.parseDictionary(head[start:h.length])
	if err != nil {
		return h, err
	}
	if h.Type = describedType(strings.TrimLeft(descriptor, "<>|=")); h.Type == nil {
		return h, fmt.Errorf("the NumPy type '%.80s' is not an integer, a bool, a time, a string, or a float or complex of up to 64 bits a part", descriptor)
	}
	h.bigEndian = descriptor[0] == '>' || descriptor[0] != '<' && hostIsBigEndian
	if len(h.shape) == 0 {
		h.shape = []int{1}
	}
	if len(h.shape) > maxAxes {
		return h, errHeader
	}
	h.claimed = big.NewInt(int64(h.width))
	for _, extent := range h.shape {
		h.claimed.Mul(h.claimed, big.NewInt(int64(max(extent, 1))))
	}
	if slices.Contains(h.shape, 0) && h.claimed.Cmp(big.NewInt(math.MaxInt)) <= 0 {
		h.claimed.SetInt64(0)
	}
	if h.fortran {
		slices.Reverse(h.shape)
	}
	return h, nil
}

// checkData compares the header's claim with the bytes that follow it.
func (h npyHeader) checkData(held int64) error {
	switch h.claimed.Cmp(big.NewInt(held)) {
	case 1:
		return fmt.Errorf("the file is truncated: its header claims %d bytes of data, and it holds %d", h.claimed, held)
	case -1:
		return fmt.Errorf("the file holds %d bytes of data where its header claims %d; the rest would be lost", held, h.claimed)
	}
	return nil
}

// checkType takes nil for any type.
func (h npyHeader) checkType(stated *Type) error {
	if stated != nil && stated.name != h.name {
		return fmt.Errorf("it holds %s, but --type is %s", h.name, stated.name)
	}
	return nil
}

func readNPY(r *bufio.Reader, size int64, stated *Type, progress Progress) (*Array, error) {
	head, err := r.Peek(int(min(size, npyHeadBytes)))
	if err != nil {
		return nil, err
	}
	h, err := parseNPY(string(head))
	if err != nil {
		return nil, err
	}
	held := size - int64(h.length)
	if err := cmp.Or(h.checkData(held), h.checkType(stated)); err != nil {
		return nil, err
	}
	_, _ = r.Discard(h.length) // it has been read already
	values, err := readRaw(r, held, h.Type, h.bigEndian, progress)
	return &Array{values, h.shape, h.fortran, h.bigEndian}, err
}

// The header is a Python dictionary, which other writers spell in their own ways.
var (
	descriptorField = regexp.MustCompile(`['"]descr['"]\s*:\s*[ub]?('[^']*'|"[^"]*"|\[)`)
	fortranField    = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeField      = regexp.MustCompile(`['"]shape['"]\s*:\s*\(((?:\s*\d+[Ll]?\s*,)*\s*(?:\d+[Ll]?\s*)?)\)`)
	digits          = regexp.MustCompile(`\d+`)
)

// parseDictionary sets the shape and the order of h.
func (h *npyHeader) parseDictionary(dictionary string) (descriptor string, err error) {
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
		h.shape = append(h.shape, extent)
	}
	h.fortran = fortran[1] == "True"
	return strings.Trim(descr[1], `'"`), nil
}

// encodeNPY returns the header of an array, whose extents are given as stored.
func encodeNPY[E int | int64](t *Type, stored []E, inFortranOrder, bigEndian bool) []byte {
	order, fortran := "<", "False"
	if t.word == 1 {
		order = "|"
	} else if bigEndian {
		order = ">"
	}
	extents := convert(stored, func(extent E) string { return strconv.FormatInt(int64(extent), 10) })
	if inFortranOrder {
		fortran = "True"
		slices.Reverse(extents)
	}
	shape := strings.Join(extents, ", ")
	if len(extents) == 1 {
		shape += ","
	}
	const lead, alignment = 10, 64
	dictionary := fmt.Sprintf("{'descr': '%s%s', 'fortran_order': %s, 'shape': (%s), }", order, t.code, fortran, shape)
	dictionary += strings.Repeat(" ", alignment-1-(lead+len(dictionary))%alignment) + "\n"
	header := binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(dictionary)))
	return append(header, dictionary...)
}
