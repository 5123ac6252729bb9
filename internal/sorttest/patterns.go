package sorttest

import "math"

// Kinds that are wholly or partly in order. Floats lie in [0, 1).
const (
	Constant     Distribution = "constant"
	Sorted       Distribution = "sorted"
	Reversed     Distribution = "reversed"
	NearlySorted Distribution = "nearlysorted"
	Swapped      Distribution = "swapped"
	Appended     Distribution = "appended"
	Late         Distribution = "late"
	Sawtooth     Distribution = "sawtooth"
	PipeOrgan    Distribution = "pipeorgan"
)

var patternKinds = []kind{
	{Constant, "one value", nil, func(g generator, _ []float64) Source { return few(g, []float64{1}) }},
	{Sorted, "evenly spaced, each so many times", []param{count("TIMES", 1, many)}, sorted},
	{Reversed, "as sorted, backwards", []param{count("TIMES", 1, many)}, reversed},
	{NearlySorted, "sorted, but a share of the keys are random", []param{share("SHARE", 0.01)}, nearlySorted},
	{Swapped, "sorted, and then so many pairs are swapped", []param{count("PAIRS", 1, 1<<20)}, swapped},
	{Appended, "sorted, but so many at the end are random", []param{count("KEYS", 1, many)}, appended},
	{Late, "sorted, but each key is up to so many places late, as in a log", []param{count("PLACES", 1000, many)}, late},
	{Sawtooth, "so many sorted runs over the same range", []param{count("RUNS", 4, many)}, sawtooth},
	{PipeOrgan, "rising, then falling", nil, pipeOrgan},
}

// ramp is the Source whose key i is key at(i) of n evenly spaced ones.
func (g generator) ramp(at func(i uint64) uint64) Source {
	step := math.MaxUint64 / g.n
	return func(i uint64) uint64 { return g.fraction(step * at(i)) }
}

func sorted(g generator, p []float64) Source {
	return g.ramp(func(i uint64) uint64 { return i - i%uint64(p[0]) })
}

func reversed(g generator, p []float64) Source {
	forwards := sorted(g, p)
	return func(i uint64) uint64 { return forwards(g.n - 1 - i) }
}

func nearlySorted(g generator, p []float64) Source {
	return g.ramp(func(i uint64) uint64 {
		if d := g.ofKey(i); d.unit() < p[0] {
			return d.below(g.n)
		}
		return i
	})
}

func swapped(g generator, p []float64) Source {
	moved := map[uint64]uint64{}
	at := func(i uint64) uint64 {
		if from, found := moved[i]; found {
			return from
		}
		return i
	}
	d := g.ofGroup(0)
	for range int(p[0]) {
		a, b := d.below(g.n), d.below(g.n)
		moved[a], moved[b] = at(b), at(a)
	}
	return g.ramp(at)
}

func appended(g generator, p []float64) Source {
	return g.ramp(func(i uint64) uint64 {
		if d := g.ofKey(i); i+uint64(p[0]) >= g.n {
			return d.below(g.n)
		}
		return i
	})
}

func late(g generator, p []float64) Source {
	return g.ramp(func(i uint64) uint64 {
		d := g.ofKey(i)
		return i - d.below(min(i, uint64(p[0]))+1)
	})
}

func sawtooth(g generator, p []float64) Source {
	length := g.groups(p[0])
	return g.ramp(func(i uint64) uint64 { return i % length })
}

func pipeOrgan(g generator, _ []float64) Source {
	return g.ramp(func(i uint64) uint64 { return min(i, g.n-i) })
}
