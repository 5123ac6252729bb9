package sortkey

import (
	"encoding/binary"
	"strconv"
	"strings"
)

// An Order is a direction, and a place for NaNs, which are otherwise the smallest numbers.
type Order struct{ Descending, NaNLast bool }

// A Decimal is the exact value of a number, of any length. Each parse reuses its memory.
type Decimal struct {
	class    class
	negative bool
	digits   []byte // with no zero at either end
	exponent int    // the value is 0.digits times ten to this
	plain    []byte // scratch for ParseWritten
}

type class uint8

const (
	finite class = iota
	infinite
	notANumber
)

// maxExponent leaves room in an int32 for the length of the digits.
const maxExponent = 1e8

func isDigit(c byte) bool { return c-'0' <= 9 }

// Parse reads a number as C does: with an optional point and exponent, or NaN or Inf.
func (d *Decimal) Parse(word string) bool {
	d.class, d.negative = finite, strings.HasPrefix(word, "-")
	if d.negative || strings.HasPrefix(word, "+") {
		word = word[1:]
	}
	digits, exponent := d.digits[:0], 0
	i, point := 0, false
scan:
	for ; i < len(word); i++ {
		switch c := word[i]; {
		case c == '0' && len(digits) == 0:
			if point {
				exponent--
			}
		case isDigit(c):
			if digits = append(digits, c); !point {
				exponent++
			}
		case c == '.' && !point:
			point = true
		default:
			break scan
		}
	}
	d.digits, d.exponent = trimZeros(digits), exponent
	switch {
	case i == 0:
		return d.parseName(word)
	case i == 1 && point:
		return false
	case i == len(word):
		return true
	case word[i] != 'e' && word[i] != 'E':
		return false
	}
	power, err := strconv.Atoi(word[i+1:])
	d.exponent += power
	return err == nil && -maxExponent <= power && power <= maxExponent
}

func trimZeros(digits []byte) []byte {
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	return digits
}

func (d *Decimal) parseName(word string) bool {
	switch {
	case strings.EqualFold(word, "nan"):
		d.class = notANumber
	case strings.EqualFold(word, "inf"), strings.EqualFold(word, "infinity"):
		d.class = infinite
	}
	return d.class != finite
}

// Scales reports whether the number would change if it were multiplied.
func (d *Decimal) Scales() bool { return len(d.digits) > 0 }

// The first byte of a key. That of a usual number holds its exponent too, and a
// negative number's key is the reverse of its magnitude's.
const (
	nanFirst      = 0x00
	zero          = 0x80
	tinyExponent  = 0x81
	zeroExponent  = 0xB8
	hugeExponent  = 0xF0
	infinity      = 0xF1
	nanLast       = 0xFC
	exponentShift = 1 << 31
)

// AppendKey appends a key that is the same for equal values, however they were written.
func (d *Decimal) AppendKey(key []byte, order Order) []byte {
	start, reversed := len(key), d.negative != order.Descending
	switch lead := zeroExponent + d.exponent; {
	case d.class == notANumber && (order.NaNLast || order.Descending):
		return append(key, nanLast)
	case d.class == notANumber:
		return append(key, nanFirst)
	case d.class == infinite:
		key = append(key, infinity)
	case len(d.digits) == 0:
		return append(key, zero)
	case tinyExponent < lead && lead < hugeExponent:
		key = append(key, byte(lead))
	default:
		key = append(key, byte(min(max(lead, tinyExponent), hugeExponent)))
		key = binary.BigEndian.AppendUint32(key, uint32(d.exponent)^exponentShift)
	}
	// Two digits to a byte, whose low bit says that more follow.
	digits := d.digits
	for ; len(digits) > 2; digits = digits[2:] {
		key = append(key, 20*(digits[0]-'0')+2*(digits[1]-'0')+1)
	}
	switch len(digits) {
	case 2:
		key = append(key, 20*(digits[0]-'0')+2*(digits[1]-'0'))
	case 1:
		key = append(key, 20*(digits[0]-'0'))
	}
	if reversed {
		Reverse(key[start:])
	}
	return key
}
