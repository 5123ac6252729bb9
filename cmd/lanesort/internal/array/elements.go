package array

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

func appendNumberKey(key, element []byte, kind job.KeyKind, order sortkey.Order) []byte {
	o := keybits.Order{Kind: kind, Descending: order.Descending, NaNLast: order.NaNLast}
	switch len(element) {
	case 1:
		return append(key, keybits.OrderedBits(o, element[0]))
	case 2:
		return binary.BigEndian.AppendUint16(key, keybits.OrderedBits(o, binary.NativeEndian.Uint16(element)))
	case 4:
		return binary.BigEndian.AppendUint32(key, keybits.OrderedBits(o, binary.NativeEndian.Uint32(element)))
	}
	return binary.BigEndian.AppendUint64(key, keybits.OrderedBits(o, binary.NativeEndian.Uint64(element)))
}

func allocateKeyed(t *Type, n int) vector { return keyed{t, make([]byte, n*t.width)} }

// complexType sorts by real part and then imaginary. With NaNLast a number with
// any NaN comes after all without, as in NumPy.
func complexType(part int) *Type {
	parts := func(element []byte) (re, im float64) {
		if part == 4 {
			return float64(math.Float32frombits(binary.NativeEndian.Uint32(element))), float64(math.Float32frombits(binary.NativeEndian.Uint32(element[4:])))
		}
		return math.Float64frombits(binary.NativeEndian.Uint64(element)), math.Float64frombits(binary.NativeEndian.Uint64(element[8:]))
	}
	return &Type{
		name: fmt.Sprint("complex", 16*part), code: fmt.Sprint("c", 2*part), kind: 'c', width: 2 * part, word: part, allocate: allocateKeyed,
		appendKey: func(key, element []byte, order sortkey.Order) []byte {
			if re, im := parts(element); order.NaNLast && (math.IsNaN(re) || math.IsNaN(im)) {
				key = append(key, 1)
			} else if order.NaNLast {
				key = append(key, 0)
			}
			return appendNumberKey(appendNumberKey(key, element[:part], job.Float, order), element[part:], job.Float, order)
		},
		format: func(dst, element []byte) []byte {
			return append(dst, strconv.FormatComplex(complex(parts(element)), 'g', -1, 16*part)...)
		},
	}
}

// notATime is NumPy's NaT, which goes last.
const notATime = math.MinInt64

func timeType(instants bool, brackets string, step int64, unit string) *Type {
	t := &Type{name: "timedelta64" + brackets, code: "m8" + brackets, kind: 'm', width: 8, word: 8, allocate: allocateKeyed}
	if instants {
		t.name, t.code, t.kind = "datetime64"+brackets, "M8"+brackets, 'M'
	}
	t.appendKey = func(key, element []byte, order sortkey.Order) []byte {
		aboveNaT := binary.NativeEndian.Uint64(element) ^ 1<<63
		if order.Descending {
			return binary.BigEndian.AppendUint64(key, ^aboveNaT)
		}
		return binary.BigEndian.AppendUint64(key, aboveNaT-1)
	}
	t.format = func(dst, element []byte) []byte {
		count := int64(binary.NativeEndian.Uint64(element))
		switch {
		case count == notATime:
			return append(dst, "NaT"...)
		case instants && count*step/step == count:
			if written, ok := appendInstant(dst, count*step, unit); ok {
				return written
			}
		}
		return strconv.AppendInt(dst, count, 10)
	}
	return t
}

// The units of datetime64, and how NumPy writes each.
var (
	wholeUnits = map[string]struct {
		months, seconds int64
		layout          string
	}{
		"Y": {12, 0, "2006"}, "M": {1, 0, "2006-01"}, "W": {0, 7 * 86400, time.DateOnly}, "D": {0, 86400, time.DateOnly},
		"h": {0, 3600, "2006-01-02T15"}, "m": {0, 60, "2006-01-02T15:04"}, "s": {0, 1, isoSeconds},
	}
	fractionUnits = []string{"ms", "us", "ns", "ps", "fs", "as"}
)

const isoSeconds = "2006-01-02T15:04:05"

// appendInstant fails for what is too far off for a calendar, or has no unit.
func appendInstant(dst []byte, count int64, unit string) ([]byte, bool) {
	if i := slices.Index(fractionUnits, unit); i >= 0 {
		digits := 3 * (i + 1)
		perSecond := int64(math.Pow10(digits))
		seconds, fraction := count/perSecond, count%perSecond
		if fraction < 0 {
			seconds, fraction = seconds-1, fraction+perSecond
		}
		return fmt.Appendf(time.Unix(seconds, 0).UTC().AppendFormat(dst, isoSeconds), ".%0*d", digits, fraction), true
	}
	u, known := wholeUnits[unit]
	if months := math.Abs(float64(count)) * (float64(u.months) + float64(u.seconds)/(28*86400)); !known || months > math.MaxInt32/2 {
		return dst, false
	}
	return time.Unix(count*u.seconds, 0).UTC().AddDate(0, int(count*u.months), 0).AppendFormat(dst, u.layout), true
}

// stringType is bytes or code points, padded with zeros to that length.
func stringType(codePoints bool, length int) *Type {
	t := &Type{kind: 'S', word: 1, allocate: allocateKeyed}
	t.format = func(dst, element []byte) []byte { return append(dst, bytes.TrimRight(element, "\x00")...) }
	if codePoints {
		t.kind, t.word = 'U', 4
		t.format = func(dst, element []byte) []byte {
			start := len(dst)
			for point := range slices.Chunk(element, 4) {
				dst = utf8.AppendRune(dst, rune(binary.NativeEndian.Uint32(point)))
			}
			return dst[:start+len(bytes.TrimRight(dst[start:], "\x00"))]
		}
	}
	t.code, t.width = fmt.Sprintf("%c%d", t.kind, length), length*t.word
	t.name = t.code
	t.appendKey = func(key, element []byte, order sortkey.Order) []byte {
		key = append(key, element...)
		added := key[len(key)-len(element):]
		if codePoints && !hostIsBigEndian {
			t.swapBytes(added)
		}
		if order.Descending {
			sortkey.Reverse(added)
		}
		return key
	}
	return t
}
