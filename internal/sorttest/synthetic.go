package sorttest

import (
	"math"
	"math/bits"
)

// Kinds drawn from a plain law. Floats lie in [0, 1) unless Describe says otherwise.
const (
	Uniform    Distribution = "uniform"
	Unit       Distribution = "unit"
	Normal     Distribution = "normal"
	Zipf       Distribution = "zipf"
	ZipfRanks  Distribution = "ranks"
	Few        Distribution = "few"
	Repeats    Distribution = "repeats"
	Gaps       Distribution = "gaps"
	Clusters   Distribution = "clusters"
	Nested     Distribution = "nested"
	Narrow     Distribution = "narrow"
	Magnitudes Distribution = "magnitudes"
	Outliers   Distribution = "outliers"
	Extremes   Distribution = "extremes"
)

var syntheticKinds = []kind{
	{Uniform, "random bits, so floats of any size and some NaNs", nil, uniform},
	{Unit, "evenly over [0, 1); for integers, as uniform", nil, unit},
	{Normal, "a sum of 12 uniforms; floats have mean 0 and variance 1", nil, normal},
	{Zipf, "of 2^BITS random values, the k-th has weight 1/k", []param{count("BITS", 24, 24)}, zipf},
	{ZipfRanks, "as zipf, but the key is k itself", []param{count("BITS", 24, 24)}, zipfRanks},
	{Few, "so many random values", []param{count("VALUES", 16, many)}, few},
	{Repeats, "random values, each about so many times", []param{count("TIMES", 500, many)}, repeats},
	{Gaps, "as unit, but a share of the floats are NaNs", []param{share("SHARE", 0.01)}, gaps},
	{Clusters, "clusters of about SIZE keys that differ only in a share of their bits, the lowest",
		[]param{count("SIZE", 1000, many), share("SHARE", 0.25)}, clusters},
	{Nested, "clusters within clusters: each byte takes one of a few values, by the bytes above it",
		[]param{count("VALUES", 4, 256)}, nested},
	{Narrow, "2^BITS neighbouring integers, on both sides of zero", []param{count("BITS", 9, 64)}, narrow},
	{Magnitudes, "every number of leading zeros is as likely", nil, magnitudes},
	{Outliers, "one value, but a share of the keys are random", []param{share("SHARE", 0.01)}, outliers},
	{Extremes, "the keys that sorts get wrong: limits, zeros, infinities and NaNs", nil, extremes},
}

func uniform(g generator, _ []float64) Source {
	g.Float = false
	return g.fractions(g.random)
}

func unit(g generator, _ []float64) Source { return g.fractions(g.random) }

func normal(g generator, _ []float64) Source {
	return func(i uint64) (sum uint64) {
		for j := range uint64(12) {
			sum += g.random(12*i+j) >> 4
		}
		if g.Float {
			return g.real(float64(int64(sum-6<<60)) * 0x1p-60)
		}
		return g.fraction(sum)
	}
}

// zipfRank draws an octave and a rank within it, and keeps it with probability
// octave/rank.
func zipfRank(r, octaves uint64) uint64 {
	for ; ; r = Mix(r) {
		octave := uint64(1) << (r & 0xffff * octaves >> 16)
		if rank := octave | r>>16&(octave-1); r>>40*rank < octave<<24 {
			return rank
		}
	}
}

func zipf(g generator, p []float64) Source {
	return g.fractions(func(i uint64) uint64 { return g.random(zipfRank(g.random(i), uint64(p[0]))) })
}

func zipfRanks(g generator, p []float64) Source {
	return func(i uint64) uint64 { return g.integer(zipfRank(g.random(i), uint64(p[0])), int(p[0])) }
}

func few(g generator, p []float64) Source {
	return g.fractions(func(i uint64) uint64 {
		value, _ := bits.Mul64(g.random(i), uint64(p[0]))
		return g.random(value)
	})
}

func repeats(g generator, p []float64) Source {
	values := g.groups(p[0])
	return g.fractions(func(i uint64) uint64 { return g.random(g.random(i) % values) })
}

func gaps(g generator, p []float64) Source {
	return func(i uint64) uint64 {
		if d := g.ofKey(i); g.Float && d.unit() < p[0] {
			return 1<<(g.Width-1) - 1
		}
		return g.fraction(g.random(i))
	}
}

func clusters(g generator, p []float64) Source {
	groups, varying := g.groups(p[0]), uint64(1)<<int(p[1]*float64(g.Width))-1
	return func(i uint64) uint64 {
		d := g.ofKey(i)
		return g.fraction(uint64(g.ofGroup(d.below(groups)))) ^ d.word()&varying
	}
}

func nested(g generator, p []float64) Source {
	return g.fractions(func(i uint64) (key uint64) {
		d, node := g.ofKey(i), g.ofGroup(0)
		for range 8 {
			node = g.ofGroup(uint64(node) + d.below(uint64(p[0])))
			key = key<<8 | uint64(node)>>56
		}
		return key
	})
}

// narrow wraps around in an unsigned key.
func narrow(g generator, p []float64) Source {
	return func(i uint64) uint64 {
		value := int64(g.random(i)) >> (64 - int(p[0]))
		if g.Float {
			return g.real(float64(value))
		}
		return uint64(value) & (1<<g.Width - 1)
	}
}

func magnitudes(g generator, _ []float64) Source {
	return func(i uint64) uint64 {
		d := g.ofKey(i)
		return g.integer(d.word()>>(64-d.below(uint64(g.Width+1))), g.Width)
	}
}

func outliers(g generator, p []float64) Source {
	return g.fractions(func(i uint64) uint64 {
		if d := g.ofKey(i); d.unit() < p[0] {
			return d.word()
		}
		return uint64(g.ofGroup(0))
	})
}

func extremes(g generator, _ []float64) Source {
	keys := g.Extremes()
	return func(i uint64) uint64 { return keys[g.random(i)%uint64(len(keys))] }
}

// Extremes returns the bits of the keys that sorts get wrong.
func (f Format) Extremes() (keys []uint64) {
	sign := uint64(1) << (f.Width - 1)
	if !f.Float {
		all := sign<<1 - 1
		return []uint64{0, 1, 255, 256 & all, sign - 1, sign, sign + 1, all - 1, all}
	}
	g := generator{Format: f}
	infinity := g.real(math.Inf(1))
	quiet := infinity >> 1 &^ infinity
	for _, magnitude := range []uint64{0, 0, 1, g.real(1), infinity - 1, infinity, infinity + 1, infinity | quiet, sign - 1} {
		keys = append(keys, magnitude, magnitude|sign)
	}
	return keys
}
