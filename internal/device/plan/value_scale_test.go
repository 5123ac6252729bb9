package plan_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lanesort/lanesort/job"
	"github.com/lanesort/lanesort/simt"
)

// Random floats seldom reach the very ends of a scale, where a number could wrap.
func TestHybridAtTheEndsOfItsScale(t *testing.T) {
	const underTwo = 2 - 0x1p-23
	inf, nan, negativeZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	for _, c := range []struct {
		name      string
		from, to  float64 // the bulk of the keys
		tiny      bool    // scales the bulk down to the least exponents
		intruders []float64
		finishes  bool
	}{
		{"a range just under a power of two", 0, underTwo, false, []float64{0, 2 - 0x1p-18, inf, -inf, nan}, true},
		{"the widest range", -underTwo, underTwo, false, []float64{-underTwo, underTwo, inf, -inf, nan}, true},
		{"zeros among tiny keys", -1, 1, true, []float64{0, negativeZero}, true},
		{"nothing finite", inf, inf, false, []float64{-inf, nan}, false},
	} {
		for _, column := range []columnKind{float32Column, float32Down, float64Last, float64Down} {
			t.Run(fmt.Sprintf("%s/%+v", c.name, column), func(t *testing.T) {
				unit := 1.0
				if c.tiny {
					unit = map[int]float64{32: 0x1p-100, 64: 0x1p-980}[column.bits]
				}
				key := func(random *rand.Rand, i, _ int) uint64 {
					share := 0.001 + 0.998*random.Float64()
					value := unit * (c.from*share + c.to*(1-share))
					if i%40 == 0 {
						value = c.intruders[random.IntN(len(c.intruders))]
					}
					if column.bits == 32 {
						return uint64(math.Float32bits(float32(value)))
					}
					return math.Float64bits(value)
				}
				tuning := job.Tuning{Algorithm: job.Hybrid, WorkgroupSize: 64, KeysPerThread: 4}
				ran := ranFor(t, simt.Config{Tuning: tuning}, patternJob(keysOf(column, 32), 300, key)).Kernels
				if (ran["finish"] > 0) != c.finishes {
					t.Errorf("ran %v", ran)
				}
			})
		}
	}
}
