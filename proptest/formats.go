package proptest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// This file has the keys that are no Go type of their own order.

// A halfFormat is a 16-bit float with so many bits of fraction.
type halfFormat struct {
	option   lanesort.Option
	fraction int
}

func (h *halfFormat) topExponent() int { return 1<<(15-h.fraction) - 1 }

// value decodes a half float by its definition.
func (h *halfFormat) value(bits uint64) float64 {
	exponent, fraction := int(bits>>h.fraction)&h.topExponent(), float64(bits&(1<<h.fraction-1))/float64(int(1)<<h.fraction)
	magnitude := math.Ldexp(1+fraction, exponent-h.topExponent()/2)
	switch {
	case exponent == 0:
		magnitude = math.Ldexp(fraction, 1-h.topExponent()/2)
	case exponent == h.topExponent() && fraction > 0:
		return math.NaN()
	case exponent == h.topExponent():
		magnitude = math.Inf(1)
	}
	return magnitude * float64(1-2*int(bits>>15))
}

// narrow turns the bits of a float32 into a half float of the same class.
func (h *halfFormat) narrow(word uint64) uint16 {
	exponent, fraction := int(word>>23&0xFF), word&(1<<23-1)
	if exponent == 0xFF {
		exponent = h.topExponent()
	} else {
		exponent = min(max(exponent-127+h.topExponent()/2, 0), h.topExponent()-1)
	}
	return uint16(word>>16&0x8000) | uint16(exponent)<<h.fraction | uint16(max(fraction>>(23-h.fraction), min(fraction, 1)))
}

func halfType(name string, option lanesort.Option, fraction int) *keyType {
	h := &halfFormat{option, fraction}
	return &keyType{name, sorttest.FormatOf[float32](), false, func(words []uint64) keyArray {
		a := numbersOf(mapped(words, h.narrow))
		a.half = h
		return a
	}, allOps &^ Records}
}

// A recast is keys that the oracle knows as others, and a call in a form of their own.
type recast struct {
	keyArray
	asColumn func() (lanesort.Column, func() error)
	asField  lanesort.Order[record]
}

func (a recast) column() (lanesort.Column, func() error) { return a.asColumn() }
func (a recast) field() lanesort.Order[record]           { return a.asField }

func recastType(name string, ops Ops, from func(words []uint64) recast) *keyType {
	return &keyType{name, sorttest.Format{Width: 64}, true, func(words []uint64) keyArray { return from(words) }, ops}
}

// joined returns texts end to end after some other bytes, and a check that they still are.
func joined(before string, texts []string) (data []byte, unchanged func() error) {
	want := before + strings.Join(texts, "")
	data = []byte(want)
	return data, func() error {
		if string(data) != want {
			return errors.New("the bytes of a column changed; want them as they were")
		}
		return nil
	}
}

// fixedType spreads the bytes of a word over the key, so that some keys differ only at its end.
func fixedType(width int) *keyType {
	return recastType(fmt.Sprintf("[%d]byte", width), onTables, func(words []uint64) recast {
		texts := mapped(words, func(word uint64) string {
			key := slices.Repeat([]byte{0x80}, width)
			for i, b := range binary.BigEndian.AppendUint64(nil, word) {
				key[i*(width-1)/7] ^= b
			}
			return string(key)
		})
		return recast{keyArray: ordered[string]{keys: texts}, asColumn: func() (lanesort.Column, func() error) {
			data, unchanged := joined("", texts)
			return lanesort.ColFixed(data, width), unchanged
		}}
	})
}

func packedType[I int32 | int64]() *keyType {
	return recastType(fmt.Sprintf("bytes at %T offsets", I(0)), onTables, func(words []uint64) recast {
		texts := mapped(words, textOf)
		return recast{keyArray: ordered[string]{keys: texts}, asColumn: func() (lanesort.Column, func() error) {
			data, unchanged := joined("no row's", texts)
			offsets := []I{I(len("no row's"))}
			for i, text := range texts {
				offsets = append(offsets, offsets[i]+I(len(text)))
			}
			return lanesort.ColBytes(offsets, data), unchanged
		}}
	})
}

func boolType() *keyType {
	return recastType("bool", Records, func(words []uint64) recast {
		flags := mapped(words, func(word uint64) uint8 { return uint8(word & 1) })
		return recast{keyArray: numbersOf(flags), asField: lanesort.ByBool(func(r *record) bool { return flags[r.row] == 1 })}
	})
}

func bytesType() *keyType {
	return recastType("[]byte", Records, func(words []uint64) recast {
		texts := mapped(words, textOf)
		var reused []byte
		return recast{keyArray: ordered[string]{keys: texts}, asField: lanesort.ByBytes(func(r *record) []byte {
			reused = append(reused[:0], texts[r.row]...)
			return reused
		})}
	})
}
