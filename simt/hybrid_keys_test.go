package simt

import (
	"math"
	"math/rand/v2"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/sorttest/draw"
)

// A terrain is a distribution that is smooth enough for Hybrid to try its finish,
// and has what could mislead it.
type terrain struct {
	Width int
	Kind  lanesort.KeyKind
	Form  string
	// Integers, and floats of the form "bits", lie within 2^Spread of Landmark.
	// Other floats are scaled by 2^Exponent.
	Landmark         uint64
	Spread, Exponent int
	Signs            string
	// Keys come in clusters that differ in their low Jitter bits.
	Cluster, Jitter int
	Intruder        string
	Missing         int // floats in a hundred that are NaNs
}

func drawTerrain(t *rapid.T, width int, kind lanesort.KeyKind, tile int) terrain {
	g := terrain{
		Width: width, Kind: kind,
		Form:     draw.From(t, "form", "bits", "bits", "bits", "twin digits"),
		Landmark: draw.From[uint64](t, "landmark", 0, 1<<(width-1), 0x5555_5555_ffff_ff00),
		Spread:   draw.From(t, "spread", width, width, width-1, 1+draw.Below(t, "bits", width)),
		// Around the small bins, the free comparisons, the largest bin and a finishing tile.
		Cluster:  draw.From(t, "cluster", 1, 1, 1, 2, 5, 6, 9, 40, 1023, 1024, tile/2, tile, 3*tile/2, 2*tile+1),
		Jitter:   draw.From(t, "jitter", 0, 1, 3, draw.Below(t, "bits", width/2)),
		Intruder: draw.From(t, "intruder", "", "", "", "", "", "", "zeros", "zeros", "tiny", "tiny", "any", "both zeros", "infinity", "NaN", "all kinds"),
	}
	if kind != lanesort.Float {
		return g
	}
	least, most := -149, 127
	if width == 64 {
		least, most = -1074, 1023
	}
	g.Form = draw.From(t, "float form", "uniform", "uniform", "normal", "narrow", "exponents", "bits", "any bits")
	g.Signs = draw.From(t, "signs", "both", "positive", "negative")
	g.Exponent = draw.From(t, "exponent", 0, most-2, least+draw.Below(t, "above the least", 64), draw.Below(t, "near one", 100)-50)
	g.Landmark = g.float(math.Ldexp(1, g.Exponent))
	g.Spread = draw.Below(t, "bits", width-5)
	g.Missing = draw.From(t, "missing", 0, 0, 0, 1, 50, 99)
	return g
}

func (g terrain) float(value float64) uint64 {
	if g.Width == 32 {
		return uint64(math.Float32bits(float32(value)))
	}
	return math.Float64bits(value)
}

func lowBits(random *rand.Rand, bits int) uint64 { return random.Uint64() >> (64 - bits) }

func (g terrain) centre(random *rand.Rand) (key uint64) {
	switch g.Form {
	case "bits":
		key = g.Landmark + lowBits(random, g.Spread) - min(1<<g.Spread>>1, g.Landmark)
	case "twin digits":
		key = lowBits(random, 8)*0x0101<<max(g.Width-16, 0) | lowBits(random, g.Width)>>16
	case "any bits":
		key = lowBits(random, g.Width)
	case "uniform":
		key = g.float(math.Ldexp(random.Float64(), g.Exponent))
	case "normal":
		key = g.float(math.Ldexp(math.Abs(random.NormFloat64())/4, g.Exponent))
	case "narrow":
		key = g.float(math.Ldexp(1.5+math.Ldexp(random.Float64(), -g.Spread), g.Exponent))
	case "exponents":
		key = g.float(math.Ldexp(random.Float64(), g.Exponent-random.IntN(g.Spread+1)))
	}
	if g.Signs == "negative" || g.Signs == "both" && random.IntN(2) == 0 {
		key |= 1 << (g.Width - 1)
	}
	return key
}

func (g terrain) intruder(random *rand.Rand, kind string) uint64 {
	sign := lowBits(random, 1) << (g.Width - 1)
	switch kind {
	case "all kinds":
		kinds := []string{"both zeros", "tiny", "huge", "infinity", "NaN"}
		return g.intruder(random, kinds[random.IntN(len(kinds))])
	case "huge":
		return sign | (g.float(math.Inf(1)) - 1 - lowBits(random, 2))
	case "zeros":
		return 0
	case "both zeros":
		return sign
	case "tiny":
		return sign | (1 + lowBits(random, random.IntN(g.Width-4)))
	case "infinity":
		return sign | g.float(math.Inf(1))
	case "NaN":
		return sign | g.float(math.Inf(1)) | 1<<random.IntN(20)
	}
	return random.Uint64()
}

func (g terrain) keys(random *rand.Rand, n int) []uint64 {
	keys := make([]uint64, n)
	var centre uint64
	for i := range keys {
		// Large clusters take only some of the keys, so that the rest hide them.
		if i%g.Cluster == 0 || g.Cluster > 40 && i >= g.Cluster {
			centre = g.centre(random)
		}
		keys[i] = centre ^ lowBits(random, g.Jitter)
		// A -0 would keep bare floats from the finish, so only an intruder brings one.
		if g.Kind == lanesort.Float && keys[i] == 1<<(g.Width-1) {
			keys[i] = 0
		}
		if random.IntN(100) < g.Missing {
			keys[i] = g.intruder(random, "NaN")
		}
	}
	if g.Intruder != "" {
		for range 1 + random.IntN(12) {
			keys[random.IntN(n)] = g.intruder(random, g.Intruder)
		}
	}
	random.Shuffle(n, func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys
}
