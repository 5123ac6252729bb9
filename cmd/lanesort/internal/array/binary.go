package array

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/lanesort/lanesort/internal/workers"
)

// transferBytes is how much is read or written between reports of progress. It
// is a multiple of every type's size.
const transferBytes = 1 << 22

var hostIsBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// swapBytes turns elements from one byte order to the other.
func (t *Type) swapBytes(data []byte) {
	size := t.size
	if t.kind == 'c' {
		size /= 2
	}
	for word := range slices.Chunk(data, size) {
		slices.Reverse(word)
	}
}

func readRaw(r io.Reader, size int64, t *Type, bigEndian bool, progress Progress) (vector, error) {
	if extra := size % int64(t.size); extra != 0 {
		return nil, fmt.Errorf("%d bytes are not a whole number of %s values; the file is truncated or of another type", size, t.name)
	}
	v := t.allocate(int(size) / t.size)
	advance := progress("reading", workers.Pieces(int(size), transferBytes))
	for part := range slices.Chunk(v.bytes(), transferBytes) {
		if _, err := io.ReadFull(r, part); err != nil {
			return nil, err
		}
		if bigEndian != hostIsBigEndian {
			t.swapBytes(part)
		}
		advance()
	}
	return v, nil
}

func writeRaw(w io.Writer, v vector, bigEndian bool, progress Progress) error {
	advance := progress("writing", workers.Pieces(len(v.bytes()), transferBytes))
	var swapped []byte
	for part := range slices.Chunk(v.bytes(), transferBytes) {
		if bigEndian != hostIsBigEndian {
			swapped = append(swapped[:0], part...)
			v.elementType().swapBytes(swapped)
			part = swapped
		}
		if _, err := w.Write(part); err != nil {
			return err
		}
		advance()
	}
	return nil
}
