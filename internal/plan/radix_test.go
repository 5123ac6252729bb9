package plan_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/simt"
)

// A pattern gives key i of n.
type pattern func(random *rand.Rand, i, n int) uint64

func anyBits(random *rand.Rand, _, _ int) uint64 { return random.Uint64() }

// patternJob draws the same job for the same arguments. Values are positions, so
// any instability shows.
func patternJob(work workKind, n int, key pattern) func() *lanesort.Job {
	return func() *lanesort.Job {
		random, i := rand.New(rand.NewPCG(uint64(n), 1)), -1
		column := work.columns[0]
		column.order.Words = wordsFrom(column.bits, n, func() uint64 { i++; return key(random, i, n) })
		position := uint64(0)
		values := wordsFrom(work.valueBits, n, func() uint64 { position++; return position * (1<<32 + 1) })
		return &lanesort.Job{Op: work.op, Keys: []lanesort.Key{column.order}, Values: values}
	}
}

func keysOf(column columnKind, valueBits int) workKind {
	return workKind{op: lanesort.OpSort, columns: []columnKind{column}, valueBits: valueBits}
}

// ranFor runs one job on a new simulator and returns what ran.
func ranFor(t *testing.T, config simt.Config, job func() *lanesort.Job) simt.Stats {
	t.Helper()
	s, err := simt.New(config)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	agree(t, func(job *lanesort.Job) error { return s.Do(t.Context(), job) }, job)
	return s.Stats()
}

// TestRadixSchedules checks the result, and that the device chose the work that
// the data calls for.
func TestRadixSchedules(t *testing.T) {
	const n, tile = 3000, 64 * 4
	const tiles = (n + tile - 1) / tile
	repeated := func(values int) pattern {
		return func(random *rand.Rand, _, _ int) uint64 {
			return rand.New(rand.NewPCG(uint64(random.IntN(values)), 2)).Uint64()
		}
	}
	masked := func(mask uint64) pattern {
		return func(random *rand.Rand, _, _ int) uint64 { return random.Uint64() & mask }
	}
	// Every byte is the same, so each looks uniform and two divide no better than one.
	correlated := func(random *rand.Rand, _, _ int) uint64 { return random.Uint64N(8) * 0x1f1f_1f1f_1f1f_1f1f }
	// Neighbours share all the bits that a tag holds, and some share every bit.
	clustered := func(random *rand.Rand, i, n int) uint64 { return repeated(n/3)(random, i, n)&^3 | random.Uint64N(4) }
	normal := func(random *rand.Rand, _, _ int) uint64 { return math.Float64bits(random.NormFloat64()) }
	rising := func(_ *rand.Rand, i, _ int) uint64 { return uint64(i/2) * 0x10101 }

	for _, c := range []struct {
		name      string
		algorithm lanesort.Algorithm
		work      workKind
		key       pattern
		passes    int // copies included
		finishes  bool
	}{
		{"every digit", lanesort.OneSweep, keysOf(uint32Column, 0), anyBits, 4, false},
		{"constant digits", lanesort.OneSweep, keysOf(uint64Column, 32), masked(0xff00_00ff_0000), 2, false},
		{"odd passes and a copy", lanesort.OneSweep, keysOf(uint32Column, 64), masked(0xffff_00ff), 4, false},
		{"sorted", lanesort.OneSweep, keysOf(uint32Column, 32), rising, 0, false},
		{"sorted", lanesort.Hybrid, keysOf(uint64Column, 0), rising, 0, false},
		{"from the spare buffers", lanesort.Hybrid, keysOf(uint32Column, 32), anyBits, 1, true},
		{"in place", lanesort.Hybrid, keysOf(uint64Column, 64), masked(0x0703_0000_ffff_ffff ^ 0x0008<<48), 2, true},
		{"ties in the tags", lanesort.Hybrid, keysOf(int64Column, 32), clustered, 1, true},
		{"floats about zero", lanesort.Hybrid, keysOf(float64Down, 0), normal, 2, true},
		{"too few digits to finish", lanesort.Hybrid, keysOf(uint32Column, 0), masked(0xffff), 2, false},
		{"runs too long", lanesort.Hybrid, keysOf(uint64Column, 32), correlated, 2 + 8, true},
	} {
		t.Run(fmt.Sprint(c.algorithm, "/", c.name), func(t *testing.T) {
			tuning := lanesort.Tuning{Algorithm: c.algorithm, Ranking: lanesort.Barrier, WorkgroupSize: 64, KeysPerThread: 4}
			ran := ranFor(t, simt.Config{Seed: 1, Limits: simt.NVIDIA(), Schedule: simt.Random, Tuning: tuning}, patternJob(c.work, n, c.key)).Kernels
			if ran["onesweep"] != c.passes*tiles || (ran["finish"] > 0) != c.finishes {
				t.Errorf("ran %v; want %d passes of %d tiles, and finishing %v", ran, c.passes, tiles, c.finishes)
			}
		})
	}
}

// A bin of more than 1023 keys is too slow to finish, though its run fits the tile.
func TestHybridGivesUpOnCrowdedBins(t *testing.T) {
	const n, tile = 1500, 256 * 8
	crowded := func(random *rand.Rand, i, _ int) uint64 {
		if i%4 == 0 {
			return random.Uint64()
		}
		return random.Uint64N(1 << 20)
	}
	tuning := lanesort.Tuning{Algorithm: lanesort.Hybrid, Ranking: lanesort.Barrier, WorkgroupSize: 256, KeysPerThread: 8}
	ran := ranFor(t, simt.Config{Limits: simt.NVIDIA(), Tuning: tuning}, patternJob(keysOf(uint64Column, 32), n, crowded)).Kernels
	if ran["finish"] != 1 || ran["onesweep"] != 8*((n+tile-1)/tile) {
		t.Errorf("ran %v; want one finishing tile and then all 8 passes", ran)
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
	for name, job := range map[string]func() *lanesort.Job{
		"integers":  patternJob(keysOf(int32Falling, 0), 2000, ties()),
		"zeros":     patternJob(keysOf(float32Column, 0), 2000, ties(0, 1<<31)),
		"NaNs":      patternJob(keysOf(float32Down, 0), 2000, ties(0x7fc0_0000, 0xffc0_0001)),
		"some bits": patternJob(keysOf(someBits, 0), 2000, anyBits),
	} {
		t.Run(name, func(t *testing.T) {
			tuning := lanesort.Tuning{Algorithm: lanesort.OneSweep, WorkgroupSize: 32, KeysPerThread: 4}
			ranFor(t, simt.Config{Seed: 2, Schedule: simt.Random, Tuning: tuning}, job)
		})
	}
}
