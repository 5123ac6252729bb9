package simt

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/sorttest/draw"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
)

var hybridKeys = flag.Int("hybrid.keys", 2500, "the most keys in a case of TestHybridOnAnyKeys")

func drawHybridConfig(t *rapid.T) Config {
	config := Config{
		Limits:   draw.From(t, "preset", NVIDIA(), Intel(), Apple(), Lavapipe()),
		Schedule: draw.Below(t, "schedule", Starving+1),
		Seed:     uint64(draw.Below(t, "seed", 256)),
		Tuning: lanesort.Tuning{
			Algorithm:     lanesort.Hybrid,
			Ranking:       draw.Below(t, "ranking", lanesort.Atomic+1),
			WorkgroupSize: draw.From(t, "workgroup size", 32, 64, 96, 160),
			KeysPerThread: draw.From(t, "keys per thread", 1, 2, 3, 7, 19),
		},
	}
	// The finish takes as many threads as it may, and then has few keys in each.
	config.Limits.WorkgroupSize = draw.From(t, "workgroup limit", 1024, config.Tuning.WorkgroupSize)
	config.Limits.DispatchGroups = draw.From(t, "dispatch limit", 0, 0, 1, 2)
	return config
}

// bitsOf returns keys of that kind, with a few of the extreme ones among them.
func bitsOf[K sorttest.Number](kind sorttest.Distribution, n, intruders int, random *rand.Rand) []uint64 {
	keys := sorttest.Keys[K](kind, n, random.Uint64())
	for _, key := range sorttest.Keys[K](sorttest.Extremes, intruders, random.Uint64()) {
		keys[random.IntN(n)] = key
	}
	bits := make([]uint64, n)
	for i, key := range keys {
		bits[i] = sorttest.Bits(key)
	}
	return bits
}

var keyTypes = []struct {
	kind  lanesort.KeyKind
	width int
	bits  func(sorttest.Distribution, int, int, *rand.Rand) []uint64
}{
	{lanesort.Unsigned, 32, bitsOf[uint32]}, {lanesort.Unsigned, 64, bitsOf[uint64]},
	{lanesort.Float, 32, bitsOf[float32]}, {lanesort.Float, 64, bitsOf[float64]},
	{lanesort.Signed, 32, bitsOf[int32]}, {lanesort.Signed, 64, bitsOf[int64]}, {lanesort.Signed, 16, bitsOf[int16]},
}

func drawHybridJob(t *rapid.T, tile int) *lanesort.Job {
	keyType := keyTypes[draw.Below(t, "type", len(keyTypes))]
	kind, width := keyType.kind, keyType.width
	n := 1 + draw.Below(t, "length", *hybridKeys)
	if draw.Below(t, "at an edge", 4) == 3 {
		n = min(draw.From(t, "edge", 2, tile, 2*tile, 3*tile)+draw.Below(t, "off", 3)-1, *hybridKeys)
	}
	random := rand.New(rand.NewPCG(uint64(draw.Below(t, "seed", 1<<16)), 0))
	distribution := sorttest.Random(random, n)
	t.Logf("%d keys of %s", n, distribution)
	keys := keyType.bits(distribution, n, draw.From(t, "intruders", 0, 0, 2, 12), random)
	key := lanesort.Key{Kind: kind, Descending: rapid.Bool().Draw(t, "descending")}
	key.Words = drivertest.WordsFrom(width, n, func(i int) uint64 { return keys[i] })
	key.NaNLast = kind == lanesort.Float && rapid.Bool().Draw(t, "NaN last")
	if kind == lanesort.Unsigned && rapid.Bool().Draw(t, "some bits") {
		key.SkipLow, key.SkipHigh = draw.Below(t, "skip low", width/3), draw.Below(t, "skip high", width/3)
	}
	job := &lanesort.Job{Op: lanesort.OpSort, Keys: []lanesort.Key{key}}
	if valueWidth := draw.From(t, "value width", 0, 0, 32, 64); valueWidth > 0 {
		job.Op = draw.From(t, "op", lanesort.OpSort, lanesort.OpPerm)
		job.Values = drivertest.WordsFrom(valueWidth, n, func(int) uint64 { return random.Uint64() })
	}
	return job
}

// sortCounted does job with a plan for more keys, and the count in a buffer. A
// count of zero comes first, which must leave nothing behind.
func sortCounted(ctx context.Context, s *Sorter, job *lanesort.Job, spare int) error {
	shape := driver.ShapeOf(job)
	counts := []uint32{0, uint32(shape.N)}
	shape.N += spare
	resident, err := s.driver.NewResident(ctx, shape)
	if err != nil {
		return err
	}
	hosts := [][]byte{job.Keys[0].Words.Bytes(), job.Values.Bytes()}[:1+min(shape.ValueWords, 1)]
	arrays := make([]driver.Memory, len(hosts))
	for i, host := range hosts {
		if arrays[i], err = s.driver.NewMemory(ctx, shape.N, 4*[]int{shape.KeyWords, shape.ValueWords}[i]); err != nil {
			return err
		}
		if err := arrays[i].Upload(ctx, host); err != nil {
			return err
		}
	}
	count, err := s.driver.NewMemory(ctx, 1, 4)
	for i := range counts {
		err = cmp.Or(err, count.Upload(ctx, driver.BytesOf(counts[i:i+1])), resident.Run(ctx, driver.CountIn(count), arrays...))
	}
	for i, host := range hosts {
		err = cmp.Or(err, arrays[i].Download(ctx, host))
	}
	return err
}

// Package proptest's cases are too short for several levels.
func TestHybridOnAnyKeys(t *testing.T) {
	ran, finished := 0, 0
	draw.Check(t, 1, 40, func(t *rapid.T) {
		config := drawHybridConfig(t)
		input := drawHybridJob(t, config.Tuning.WorkgroupSize*config.Tuning.KeysPerThread)
		s, err := New(config)
		if err != nil {
			t.Fatal(err)
		}
		job := drivertest.Clone(input)
		if job.Op == lanesort.OpSort && job.Keys[0].Words.Bits() >= 32 && draw.Below(t, "count on the device", 4) == 3 {
			err = sortCounted(t.Context(), s, job, draw.From(t, "spare capacity", 0, 1, 3000))
		} else {
			err = s.Do(t.Context(), job)
		}
		if err := errors.Join(err, drivertest.Sorted(job, input), s.Close()); err != nil {
			t.Fatal(err)
		}
		ran++
		finished += min(s.Stats().Kernels["finish"], 1)
	})
	t.Logf("%d of %d cases reached the finish", finished, ran)
	if 3*finished < ran {
		t.Error("that is too few")
	}
}
