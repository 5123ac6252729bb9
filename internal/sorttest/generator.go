package sorttest

import (
	"math"
	"math/bits"
)

// A generator is what a kind makes its Source from. Its randomness is a hash of
// a counter, so that no key depends on the one before.
type generator struct {
	Format
	n      uint64
	stream uint64
}

// Mix returns output number i of SplitMix64 (Steele, Lea and Flood, 2014).
func Mix(i uint64) uint64 {
	z := (i + 1) * 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (g generator) random(i uint64) uint64 { return Mix(g.stream + i) }

// ofKey and ofGroup return the draws that belong to a key, and to a cluster of keys.
func (g generator) ofKey(i uint64) draws   { return draws(g.random(i)) }
func (g generator) ofGroup(j uint64) draws { return draws(g.random(^j)) }

// draws is a sequence of random numbers.
type draws uint64

func (d *draws) word() uint64 {
	*d++
	return Mix(uint64(*d))
}

func (d *draws) below(limit uint64) uint64 {
	high, _ := bits.Mul64(d.word(), limit)
	return high
}

// unit lies strictly between 0 and 1.
func (d *draws) unit() float64 { return (float64(d.word()>>12) + 0.5) * 0x1p-52 }

func (d *draws) normal() float64 { return math.Sqrt2 * math.Erfinv(2*d.unit()-1) }

func (d *draws) logUniform(least, utmost float64) float64 {
	return least * math.Pow(utmost/least, d.unit())
}

// skewed is below limit, and the weight of j falls as 1/sqrt(j).
func (d *draws) skewed(limit float64) uint64 {
	u := d.unit()
	return uint64(u * u * limit)
}

// groups returns how many groups the keys form if each has about size of them.
func (g generator) groups(size float64) uint64 { return g.n/uint64(size) + 1 }

// The methods below turn a kind's own sort of number into the bits of a key,
// and keep its order.

// fraction spreads f/2^64 over all integers, or over the floats in [0, 1).
func (g generator) fraction(f uint64) uint64 {
	switch {
	case g.Float && g.Width == 32:
		return g.real(float64(f>>40) * 0x1p-24)
	case g.Float:
		return g.real(float64(f>>11) * 0x1p-53)
	case g.Signed:
		f ^= 1 << 63
	}
	return f >> (64 - g.Width)
}

// integer takes a value of that many bits. A narrower key keeps the top ones.
func (g generator) integer(value uint64, width int) uint64 {
	if g.Float {
		return g.real(float64(value))
	}
	return value >> max(width-g.Width, 0)
}

// real gives an integer key the top bits of the float, as renderers do.
func (g generator) real(value float64) uint64 {
	if g.Width == 64 {
		return math.Float64bits(value)
	}
	return uint64(math.Float32bits(float32(value))) >> (32 - g.Width)
}

// fractions is the Source of a kind whose keys are all fractions.
func (g generator) fractions(of func(i uint64) uint64) Source {
	return func(i uint64) uint64 { return g.fraction(of(i)) }
}
