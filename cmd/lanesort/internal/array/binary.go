package array

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/lanesort/lanesort/internal/workers"
)

// transferBytes is how much is read or written between reports of progress. It
// is a multiple of every type's word.
const transferBytes = 1 << 22

var hostIsBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// swapBytes turns elements from one byte order to the other.
func (t *Type) swapBytes(data []byte) {
	for word := range slices.Chunk(data, t.word) {
		slices.Reverse(word)
	}
}

func (t *Type) checkWhole(size int64) error {
	if size%int64(t.width) != 0 {
		return fmt.Errorf("%d bytes are not a whole number of %s values; the file is truncated or of another type", size, t.name)
	}
	return nil
}

func readRaw(r io.Reader, size int64, t *Type, bigEndian bool, progress Progress) (vector, error) {
	if err := t.checkWhole(size); err != nil {
		return nil, err
	}
	v := t.allocate(t, int(size)/t.width)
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
