// Package draw makes even choices under rapid, whose own generators favour the
// first few. Each is a string of coin flips, so a fuzzer's input can be read as
// one flip for each bit. All shrink towards the first choice.
package draw

import (
	"math/bits"

	"pgregory.net/rapid"
)

// Below draws from 0 to count-1.
func Below[T ~int | ~uint8](t *rapid.T, label string, count T) T {
	flips := bits.Len(uint(count - 1))
	if count&(count-1) != 0 {
		flips += 2 // to even out the remainders
	}
	value := uint64(0)
	for range flips {
		value <<= 1
		if rapid.Bool().Draw(t, label) {
			value++
		}
	}
	return T(value * uint64(count) >> flips)
}

// From draws one of choices.
func From[T any](t *rapid.T, label string, choices ...T) T {
	return choices[Below(t, label, len(choices))]
}
