package wgsl

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
)

// FirstDifference compares two contents of a buffer, of one length, that a kernel
// has left. It names the first scalar that differs, and gives its two values. Floats
// may differ by a tolerance: a share of their size or, below 1, an amount.
func (v *Variable) FirstDifference(a, b []byte, tolerance float64) (name, inA, inB string, differs bool) {
	if bytes.Equal(a, b) {
		return "", "", "", false
	}
	for offset := range a {
		if a[offset] == b[offset] {
			continue
		}
		path, scalar := v.Type.Locate(offset)
		start := offset - offset%scalar.Size()
		x, y := scalar.decode(a[start:]), scalar.decode(b[start:])
		if !floats.has(scalar) {
			return v.Name + path, fmt.Sprint(int64(x)), fmt.Sprint(int64(y)), true
		}
		if tolerance == 0 || !(math.Abs(x-y) <= tolerance*max(1, min(math.Abs(x), math.Abs(y)))) {
			return v.Name + path, fmt.Sprint(float32(x)), fmt.Sprint(float32(y)), true
		}
	}
	return "", "", "", false
}

// decode returns the scalar that data starts with.
func (s Scalar) decode(data []byte) float64 {
	var padded [4]byte
	copy(padded[:], data)
	switch w := binary.NativeEndian.Uint32(padded[:]); s {
	case I32:
		return float64(int32(w))
	case F32:
		return float64(float(w))
	case F16:
		return float64(float(fromHalf(uint32(binary.NativeEndian.Uint16(padded[:])))))
	default:
		return float64(w)
	}
}
