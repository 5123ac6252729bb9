package sorttest

import (
	"math"
	"math/bits"
)

// Kinds shaped like the keys of real work.
const (
	Morton      Distribution = "morton"
	ForeignKeys Distribution = "foreign"
	LowEntropy  Distribution = "entropy"
	Depths      Distribution = "depths"
	Splats      Distribution = "splats"
	KMers       Distribution = "kmers"
	Events      Distribution = "events"
	Prices      Distribution = "prices"
	Edges       Distribution = "edges"
	Addresses   Distribution = "addresses"
	Hitters     Distribution = "hitters"
)

// usualTypes has the kinds that are not usually of 32-bit integers.
var usualTypes = map[Distribution]string{
	Depths: "f32", Splats: "u64", KMers: "u64", Events: "u64", Prices: "f64", Edges: "u64", Hitters: "u64",
}

var realKinds = []kind{
	{Morton, "Morton codes of points in clusters of unequal weight, and of radius up to R",
		[]param{count("CLUSTERS", 4000, 1<<20), share("R", 0.03)}, morton},
	{ForeignKeys, "a range of ids, not from zero, each on about ROWS rows",
		[]param{count("ROWS", 100, many)}, foreignKeys},
	{LowEntropy, "the AND of so many random words",
		[]param{count("WORDS", 3, 16)}, lowEntropy},
	{Depths, "depths of a scene's objects, and the sky at +Inf",
		[]param{count("OBJECTS", 200, 1<<20), share("SKY", 0.2)}, depths},
	{Splats, "a screen tile in the high half, a log-normal float depth in the low",
		[]param{count("TILES", 8160, 1<<24), {"SIGMA", 0.7, 0, 8, false}}, splats},
	{KMers, "K bases of two bits, each value about COVERAGE times",
		[]param{count("COVERAGE", 30, many), count("K", 31, 32)}, kMers},
	{Events, "nanoseconds over a month, in bursts of unequal weight",
		[]param{count("BURSTS", 2000, 1<<20), {"SECONDS", 60, 0, 86400, false}}, events},
	{Prices, "log-normal, in whole cents",
		[]param{{"MEDIAN", 30, 0, 1e4, false}, {"SIGMA", 1.2, 0, 4, false}}, prices},
	{Edges, "a graph's edges: two small numbers, of skewed weight, in the halves of a word",
		[]param{count("DEGREE", 16, many)}, edges},
	{Addresses, "IPv4 addresses in a log: 2^BITS networks of unequal size and weight",
		[]param{count("BITS", 16, 24)}, addresses},
	{Hitters, "random keys, but a few values take a share",
		[]param{count("VALUES", 10, many), share("SHARE", 0.3)}, hitters},
}

func morton(g generator, p []float64) Source {
	type cluster struct {
		centre [3]float64
		radius float64
	}
	clusters := make([]cluster, int(p[0]))
	for j := range clusters {
		d := g.ofGroup(uint64(j))
		clusters[j] = cluster{[3]float64{d.unit(), d.unit(), d.unit()}, p[1] * d.logUniform(1.0/30, 1)}
	}
	axisBits := g.Width / 3
	cells := float64(uint64(1) << axisBits)
	return func(i uint64) (code uint64) {
		d := g.ofKey(i)
		c := &clusters[d.skewed(p[0])]
		for _, centre := range c.centre {
			cell := min(max((centre+c.radius*d.normal())*cells, 0), cells-1)
			code = code<<1 | everyThirdBit(uint64(cell))
		}
		return g.integer(code, 3*axisBits)
	}
}

// everyThirdBit moves bit b of the 21 in x to bit 3b.
func everyThirdBit(x uint64) uint64 {
	x = (x | x<<32) & 0x001f_0000_0000_ffff
	x = (x | x<<16) & 0x001f_0000_ff00_00ff
	x = (x | x<<8) & 0x100f_00f0_0f00_f00f
	x = (x | x<<4) & 0x10c3_0c30_c30c_30c3
	return (x | x<<2) & 0x1249_2492_4924_9249
}

func foreignKeys(g generator, p []float64) Source {
	table := g.ofGroup(0)
	first, ids := 1_000_000+table.below(9_000_000), g.groups(p[0])
	return func(i uint64) uint64 {
		d := g.ofKey(i)
		return g.integer(first+d.below(ids), 0) & (1<<g.Width - 1)
	}
}

// lowEntropy is the benchmark of Thearling and Smith (1992), which the OneSweep paper uses.
func lowEntropy(g generator, p []float64) Source {
	return g.fractions(func(i uint64) uint64 {
		d, word := g.ofKey(i), ^uint64(0)
		for range int(p[0]) {
			word &= d.word()
		}
		return word
	})
}

func depths(g generator, p []float64) Source {
	type object struct{ distance, thickness float64 }
	objects := make([]object, int(p[0]))
	for j := range objects {
		d := g.ofGroup(uint64(j))
		distance := d.logUniform(0.5, 500)
		objects[j] = object{distance, distance * d.logUniform(0.001, 0.1)}
	}
	return func(i uint64) uint64 {
		d := g.ofKey(i)
		if d.unit() < p[1] {
			return g.real(math.Inf(1))
		}
		o := objects[d.skewed(p[0])]
		return g.real(o.distance + o.thickness*d.normal())
	}
}

// splats makes the keys of 3D Gaussian splatting (Kerbl and others, 2023). The
// middle of the screen is the busiest. A narrow key loses the low bits of its depth.
func splats(g generator, p []float64) Source {
	across := math.Ceil(math.Sqrt(p[0] * 16 / 9))
	down, width := math.Ceil(p[0]/across), 32+bits.Len(uint(2*p[0]))
	return func(i uint64) uint64 {
		d := g.ofKey(i)
		x, y := (d.unit()+d.unit())/2*across, (d.unit()+d.unit())/2*down
		depth := float32(5 * math.Exp(p[1]*d.normal()))
		return g.integer((uint64(y)*uint64(across)+uint64(x))<<32|uint64(math.Float32bits(depth)), width)
	}
}

func kMers(g generator, p []float64) Source {
	values, width := g.groups(p[0]), 2*int(p[1])
	return func(i uint64) uint64 {
		d := g.ofKey(i)
		return g.integer(uint64(g.ofGroup(d.below(values)))>>(64-width), width)
	}
}

// events gives a narrow key the time since the month began, in a coarser unit.
func events(g generator, p []float64) Source {
	const month, monthBits = 30 * 86400e9, 52
	var first uint64
	if g.Width == 64 {
		first = 1_767_225_600e9 // 2026 in Unix time
	}
	return func(i uint64) uint64 {
		d := g.ofKey(i)
		burst := g.ofGroup(d.skewed(p[0]))
		return g.integer(first+burst.below(month)+d.below(uint64(p[1]*1e9)), monthBits)
	}
}

// prices gives an integer key the cents.
func prices(g generator, p []float64) Source {
	return func(i uint64) uint64 {
		d := g.ofKey(i)
		cents := max(1, math.Round(100*p[0]*math.Exp(p[1]*d.normal())))
		if g.Float {
			return g.real(cents / 100)
		}
		return uint64(min(cents, 1<<62)) & (1<<g.Width - 1)
	}
}

func edges(g generator, p []float64) Source {
	half := g.Width / 2
	vertices := float64(min(g.groups(p[0]), 1<<half))
	return func(i uint64) uint64 {
		d := g.ofKey(i)
		return g.integer(d.skewed(vertices)<<half|d.skewed(vertices), g.Width)
	}
}

// addresses has networks of 2^2 to 2^16 hosts.
func addresses(g generator, p []float64) Source {
	return func(i uint64) uint64 {
		d := g.ofKey(i)
		network := g.ofGroup(zipfRank(d.word(), uint64(p[0])))
		hostBits := 2 + network.below(15)
		return g.integer(network.word()>>32>>hostBits<<hostBits|d.skewed(float64(uint64(1)<<hostBits)), 32)
	}
}

func hitters(g generator, p []float64) Source {
	return g.fractions(func(i uint64) uint64 {
		d := g.ofKey(i)
		if d.unit() < p[1] {
			return uint64(g.ofGroup(d.skewed(p[0])))
		}
		return d.word()
	})
}
