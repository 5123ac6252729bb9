package plan_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
	"github.com/lanesort/lanesort/job"
	"github.com/lanesort/lanesort/simt"
)

// A pattern gives key i of n.
type pattern func(random *rand.Rand, i, n int) uint64

func anyBits(random *rand.Rand, _, _ int) uint64 { return random.Uint64() }

// patternJob draws the same job for the same arguments. Values are positions, so
// any instability shows.
func patternJob(work workKind, n int, key pattern) func() *job.Job {
	return func() *job.Job {
		random := rand.New(rand.NewPCG(uint64(n), 1))
		column := work.columns[0]
		column.order.Words = drivertest.WordsFrom(column.bits, n, func(i int) uint64 { return key(random, i, n) })
		values := drivertest.WordsFrom(work.valueBits, n, func(i int) uint64 { return uint64(i+1) * (1<<32 + 1) })
		return &job.Job{Op: work.op, Keys: []job.Key{column.order}, Values: values}
	}
}

func keysOf(column columnKind, valueBits int) workKind {
	return workKind{op: job.OpSort, columns: []columnKind{column}, valueBits: valueBits}
}

// ranFor runs one job on a new simulator and returns what ran.
func ranFor(t *testing.T, config simt.Config, j func() *job.Job) simt.Stats {
	t.Helper()
	s, err := simt.New(config)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	agree(t, func(j *job.Job) error { return s.Do(t.Context(), j) }, j)
	return s.Stats()
}

// A radixCase is data that takes one of the radix kernels' paths.
type radixCase struct {
	name      string
	algorithm job.Algorithm
	work      workKind
	key       pattern
	// What runs for scheduledKeys in tiles of 64 x 4. Passes include copies.
	passes   int
	finishes bool
}

const scheduledKeys = 3000

func radixCases() []radixCase {
	repeated := func(values int) pattern {
		return func(random *rand.Rand, _, _ int) uint64 {
			return rand.New(rand.NewPCG(uint64(random.IntN(values)), 2)).Uint64()
		}
	}
	masked := func(mask uint64) pattern {
		return func(random *rand.Rand, _, _ int) uint64 { return random.Uint64() & mask }
	}
	// Neighbours share all the bits that a tag holds, and some share every bit.
	clustered := func(random *rand.Rand, i, n int) uint64 { return repeated(n/3)(random, i, n)&^3 | random.Uint64N(4) }
	normal := func(random *rand.Rand, _, _ int) uint64 { return math.Float64bits(random.NormFloat64()) }
	normal32 := func(random *rand.Rand, _, _ int) uint64 {
		return uint64(math.Float32bits(float32(random.NormFloat64())))
	}
	signed := func(random *rand.Rand, _, _ int) uint64 { return uint64(int64(int32(random.Uint32()))) }
	with := func(odd uint64, others pattern) pattern {
		return func(random *rand.Rand, i, n int) uint64 {
			if i == n/2 {
				return odd
			}
			return others(random, i, n)
		}
	}
	// Every third key is missing, and no two alike.
	gappy := func(nan uint64, others pattern) pattern {
		return func(random *rand.Rand, i, n int) uint64 {
			if i%3 == 0 {
				return nan | random.Uint64()
			}
			return others(random, i, n)
		}
	}
	narrow := func(random *rand.Rand, _, _ int) uint64 { return math.Float64bits(1 + random.Float64()/(1<<17)) }
	octaves := func(random *rand.Rand, _, _ int) uint64 { return math.Float64bits(math.Exp2(-200 * random.Float64())) }
	rising := func(_ *rand.Rand, i, _ int) uint64 { return uint64(i/2) * 0x10101 }

	return []radixCase{
		{"every digit", job.OneSweep, keysOf(uint32Column, 0), anyBits, 4, false},
		{"constant digits", job.OneSweep, keysOf(uint64Column, 32), masked(0xff00_00ff_0000), 2, false},
		{"odd passes and a copy", job.OneSweep, keysOf(uint32Column, 64), masked(0xffff_00ff), 4, false},
		{"sorted", job.OneSweep, keysOf(uint32Column, 32), rising, 0, false},
		{"sorted", job.Hybrid, keysOf(uint64Column, 0), rising, 0, false},
		{"from the spare buffers", job.Hybrid, keysOf(uint32Column, 32), anyBits, 1, true},
		{"in place", job.Hybrid, keysOf(uint64Column, 64), masked(0x03ff_0000_ffff_ffff), 2, true},
		{"ties in the tags", job.Hybrid, keysOf(int64Column, 32), clustered, 1, true},
		{"floats about zero", job.Hybrid, keysOf(float64Down, 0), normal, 1, true},
		{"too few digits to finish", job.Hybrid, keysOf(uint32Column, 0), masked(0xffff), 2, false},
		{"a few values", job.Hybrid, keysOf(uint64Column, 32), repeated(4), 8, false},
		{"a sign in the leading bytes", job.Hybrid, keysOf(int64Column, 0), signed, 5, true},
		{"bare floats", job.Hybrid, keysOf(float32Down, 0), normal32, 1, true},
		{"floats with values", job.Hybrid, keysOf(float32Column, 32), normal32, 1, true},
		{"bare floats with a NaN", job.Hybrid, keysOf(float32Column, 0), with(0x7fc0_0000, normal32), 4, false},
		{"bare floats with -0", job.Hybrid, keysOf(float32Column, 0), with(1<<31, normal32), 4, false},
		{"floats with -0", job.Hybrid, keysOf(float32Column, 32), with(1<<31, normal32), 1, true},
		{"floats with an infinity", job.Hybrid, keysOf(float64Last, 0), with(0x7ff<<52, normal), 1, true},
		{"many NaNs first", job.Hybrid, keysOf(float32Column, 32), gappy(0x7fc0_0000, normal32), 2, true},
		{"many NaNs last", job.Hybrid, keysOf(float64Last, 64), gappy(0x7ff8<<48, normal), 2, true},
		{"NaNs in the spare buffers", job.Hybrid, keysOf(float64Down, 32), with(math.Float64bits(1.5), gappy(0x7ff8<<48, narrow)), 3, true},
		{"floats of many octaves", job.Hybrid, keysOf(float64Last, 0), octaves, 1, true},
		{"floats of any bits", job.Hybrid, keysOf(float64Down, 32), with(0x7ff8<<48, anyBits), 2, true},
		{"bare keys that repeat", job.Hybrid, keysOf(int32Falling, 0), repeated(scheduledKeys / 10), 1, true},
	}
}

// TestRadixSchedules checks the result, and that the device chose the work that
// the data calls for.
func TestRadixSchedules(t *testing.T) {
	const n, tile = scheduledKeys, 64 * 4
	const tiles = (n + tile - 1) / tile
	for _, c := range radixCases() {
		t.Run(fmt.Sprint(c.algorithm, "/", c.name), func(t *testing.T) {
			tuning := job.Tuning{Algorithm: c.algorithm, Ranking: job.Barrier, WorkgroupSize: 64, KeysPerThread: 4}
			ran := ranFor(t, simt.Config{Seed: 1, Limits: simt.NVIDIA(), Schedule: simt.Random, Tuning: tuning}, patternJob(c.work, n, c.key)).Kernels
			if ran["onesweep"] != c.passes*tiles || (ran["finish"] > 0) != c.finishes {
				t.Errorf("ran %v; want %d passes of %d tiles, and finishing %v", ran, c.passes, tiles, c.finishes)
			}
		})
	}
}

// The histogram cannot show that digits depend on one another, or that keys huddle.
func TestHybridFallsBackOnEveryDigit(t *testing.T) {
	twinDigits := func(random *rand.Rand, _, _ int) uint64 {
		return random.Uint64N(160)*0x0101_0000 | random.Uint64N(1<<16)
	}
	huddled := func(bits int) pattern {
		return func(random *rand.Rand, i, _ int) uint64 {
			if i%4 == 0 {
				return random.Uint64()
			}
			return random.Uint64N(1 << bits)
		}
	}
	huddledFloats := func(random *rand.Rand, i, _ int) uint64 {
		return uint64(math.Float32bits(random.Float32() * []float32{1, 1, 1, 1, 1e-6}[i%5]))
	}
	for _, c := range []struct {
		name                     string
		work                     workKind
		key                      pattern
		n, threads, keys, passes int
	}{
		{"runs too long", keysOf(uint32Column, 32), twinDigits, 15000, 32, 2, 2 + 4},
		{"a crowded bin of tags", keysOf(uint64Column, 32), huddled(20), 1500, 256, 8, 8},
		{"floats left in the spare buffers", keysOf(float32Column, 0), huddledFloats, 9000, 256, 8, 1 + 4 + 1},
		{"a crowded bin of bare keys", keysOf(uint32Column, 0), huddled(16), 1500, 256, 8, 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			tuning := job.Tuning{Algorithm: job.Hybrid, Ranking: job.Barrier, WorkgroupSize: c.threads, KeysPerThread: c.keys}
			ran := ranFor(t, simt.Config{Limits: simt.AMD(), Tuning: tuning}, patternJob(c.work, c.n, c.key)).Kernels
			tiles := (c.n-1)/(c.threads*c.keys) + 1
			if ran["finish"] == 0 || ran["onesweep"] != c.passes*tiles {
				t.Errorf("ran %v; want an attempt to finish, and %d passes of %d tiles", ran, c.passes, tiles)
			}
		})
	}
}

// Past 256 finishing tiles no step is queued for data that the leading passes leave
// in the spare buffers, so every path must keep it at home.
func TestHybridLeadsInPairs(t *testing.T) {
	const n, tile = 26_000, 32 * 2
	const tiles = (n + tile - 1) / tile
	limits := simt.AMD()
	limits.WorkgroupSize = 32
	unit := func(random *rand.Rand, _, _ int) uint64 { return uint64(math.Float32bits(random.Float32())) }
	masked := func(random *rand.Rand, _, _ int) uint64 { return random.Uint64() & 0xff00_ffff }
	twinDigits := func(random *rand.Rand, _, _ int) uint64 {
		return random.Uint64N(256)*0x0101_0000 | random.Uint64N(1<<16)
	}
	for _, c := range []struct {
		name   string
		column columnKind
		key    pattern
		passes int
	}{
		{"finished", float32Column, unit, 2},
		{"three digits and a copy", uint32Column, masked, 4},
		{"unfinished", uint32Column, twinDigits, 2 + 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			tuning := job.Tuning{Algorithm: job.Hybrid, Ranking: job.Barrier, WorkgroupSize: 32, KeysPerThread: 2}
			ran := ranFor(t, simt.Config{Limits: limits, Tuning: tuning}, patternJob(keysOf(c.column, 0), n, c.key))
			if ran.Kernels["onesweep"] != c.passes*tiles {
				t.Errorf("ran %v; want %d passes of %d tiles", ran.Kernels, c.passes, tiles)
			}
		})
	}
}

// Tiles whose keys agree on the digits sorted so far are ranked in any order. That
// must stop as soon as keys that tie can be told apart.
func TestRankingInAnyOrderKeepsTies(t *testing.T) {
	ties := func(lookalikes ...uint64) pattern {
		return func(random *rand.Rand, _, _ int) uint64 {
			if len(lookalikes) > 0 && random.IntN(4) == 0 {
				return lookalikes[random.IntN(len(lookalikes))]
			}
			return random.Uint64() & 0x8101_0301
		}
	}
	for name, j := range map[string]func() *job.Job{
		"integers":  patternJob(keysOf(int32Falling, 0), 2000, ties()),
		"zeros":     patternJob(keysOf(float32Column, 0), 2000, ties(0, 1<<31)),
		"NaNs":      patternJob(keysOf(float32Down, 0), 2000, ties(0x7fc0_0000, 0xffc0_0001)),
		"some bits": patternJob(keysOf(someBits, 0), 2000, anyBits),
	} {
		t.Run(name, func(t *testing.T) {
			tuning := job.Tuning{Algorithm: job.OneSweep, WorkgroupSize: 32, KeysPerThread: 4}
			ranFor(t, simt.Config{Seed: 2, Schedule: simt.Random, Tuning: tuning}, j)
		})
	}
}
