package wgsl

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// FirstDifference compares two contents of a buffer, of one length, that a kernel
// has left. It names the first scalar that differs, and gives its two values.
func (v *Variable) FirstDifference(a, b []byte) (name, inA, inB string, differs bool) {
	if bytes.Equal(a, b) {
		return "", "", "", false
	}
	offset := 0
	for a[offset] == b[offset] {
		offset++
	}
	path, scalar := v.Type.Locate(offset)
	offset -= offset % scalar.Size()
	return v.Name + path, scalar.format(a[offset:]), scalar.format(b[offset:]), true
}

// format prints the scalar that data starts with.
func (s Scalar) format(data []byte) string {
	var padded [4]byte
	copy(padded[:], data)
	switch w := binary.NativeEndian.Uint32(padded[:]); s {
	case I32:
		return fmt.Sprint(int32(w))
	case F32:
		return fmt.Sprint(float(w))
	case F16:
		return fmt.Sprint(float(fromHalf(uint32(binary.NativeEndian.Uint16(padded[:])))))
	default:
		return fmt.Sprint(w)
	}
}
