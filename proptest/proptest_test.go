package proptest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
)

// A mutant does a job nearly right. do carries one out correctly.
type mutant func(job *lanesort.Job, do func(*lanesort.Job) error) error

type mutantSorter struct {
	lanesort.Sorter
	mutant mutant
}

func (m mutantSorter) Do(ctx context.Context, job *lanesort.Job) error {
	return m.mutant(job, func(job *lanesort.Job) error { return m.Sorter.Do(ctx, job) })
}

// before changes a copy of the job, and of its first Key, before it is done.
func before(change func(*lanesort.Job, *lanesort.Key)) mutant {
	return func(job *lanesort.Job, do func(*lanesort.Job) error) error {
		changed := *job
		changed.Keys = slices.Clone(job.Keys)
		change(&changed, &changed.Keys[0])
		return do(&changed)
	}
}

// after spoils the result of each job with that Op.
func after(op lanesort.Op, spoil func(*lanesort.Job, *lanesort.Key)) mutant {
	return func(job *lanesort.Job, do func(*lanesort.Job) error) error {
		err := do(job)
		if job.Op == op {
			spoil(job, &job.Keys[0])
		}
		return err
	}
}

func reverse(job *lanesort.Job, key *lanesort.Key) {
	if job.Op == lanesort.OpSort || job.Op == lanesort.OpSplit {
		for _, w := range []lanesort.Words{key.Words, job.Values} {
			slices.Reverse(w.U8)
			slices.Reverse(w.U16)
			slices.Reverse(w.U32)
			slices.Reverse(w.U64)
		}
	}
}

// unstable reverses the ties of flat jobs with that Op.
func unstable(op lanesort.Op) mutant {
	return before(func(job *lanesort.Job, key *lanesort.Key) {
		if job.Op == op && job.Layout.Length == 0 && job.Layout.Segments == nil {
			reverse(job, key)
		}
	})
}

func rewriteFloats(op lanesort.Op, rewrite func(float32) float32) mutant {
	return after(op, func(_ *lanesort.Job, key *lanesort.Key) {
		for i, word := range key.Words.U32 {
			if key.Kind == lanesort.Float {
				key.Words.U32[i] = math.Float32bits(rewrite(math.Float32frombits(word)))
			}
		}
	})
}

func positiveZero(x float32) float32 {
	if x == 0 {
		return 0
	}
	return x
}

// textbookFlip sorts floats by the usual transform, which tells -0 from +0 and
// one NaN from another.
func textbookFlip(job *lanesort.Job, key *lanesort.Key) {
	if job.Op != lanesort.OpPerm || key.Kind != lanesort.Float || len(key.Words.U64) == 0 {
		return
	}
	key.Kind = lanesort.Unsigned
	key.Words.U64 = mapped(key.Words.U64, func(w uint64) uint64 { return w ^ (uint64(int64(w)>>63) | 1<<63) })
}

func raised[W uint8 | uint16 | uint32 | uint64](bounds []W) []W {
	return mapped(bounds, func(bound W) W { return max(bound, bound+1) })
}

var mutants = map[string]mutant{
	"does nothing":     func(*lanesort.Job, func(*lanesort.Job) error) error { return nil },
	"fails":            func(*lanesort.Job, func(*lanesort.Job) error) error { return errors.New("lost") },
	"unstable sort":    unstable(lanesort.OpSort),
	"unstable split":   unstable(lanesort.OpSplit),
	"canonical zeros":  rewriteFloats(lanesort.OpSort, positiveZero),
	"writes Perm keys": rewriteFloats(lanesort.OpPerm, positiveZero),
	"canonical NaNs": rewriteFloats(lanesort.OpSort, func(x float32) float32 {
		if x != x {
			return float32(math.NaN())
		}
		return x
	}),
	"textbook float flip": before(textbookFlip),
	"descends by reversal": func(job *lanesort.Job, do func(*lanesort.Job) error) error {
		key := &job.Keys[0]
		if job.Op != lanesort.OpSort || !key.Descending || key.Kind == lanesort.Float || job.Layout.Length > 0 || job.Layout.Segments != nil {
			return do(job)
		}
		key.Descending = false
		defer reverse(job, key)
		return do(job)
	},
	"ignores NaNLast": before(func(_ *lanesort.Job, key *lanesort.Key) { key.NaNLast = false }),
	"ignores low bit bound": before(func(job *lanesort.Job, key *lanesort.Key) {
		if job.Op == lanesort.OpSort {
			key.SkipLow = 0
		}
	}),
	"int8 is unsigned": before(func(job *lanesort.Job, key *lanesort.Key) {
		if key.Words.Bits() == 8 && job.Op != lanesort.OpSplit {
			key.Kind = lanesort.Unsigned
		}
	}),
	"ignores the stride":    before(func(job *lanesort.Job, _ *lanesort.Key) { job.Layout.Stride = min(job.Layout.Stride, 1) }),
	"ignores later columns": before(func(job *lanesort.Job, _ *lanesort.Key) { job.Keys = job.Keys[:1] }),
	"sorts before the first segment": before(func(job *lanesort.Job, _ *lanesort.Key) {
		if job.Layout.Segments != nil {
			job.Layout.Segments = append([]int{0}, job.Layout.Segments...)
		}
	}),
	"LowMemory ascends": before(func(job *lanesort.Job, key *lanesort.Key) { key.Descending = key.Descending && !job.LowMemory }),
	"cuts wide values": after(lanesort.OpSort, func(job *lanesort.Job, _ *lanesort.Key) {
		for i := range job.Values.U64 {
			job.Values.U64[i] &= math.MaxUint32
		}
	}),
	"top-k in another order": after(lanesort.OpTopK, func(job *lanesort.Job, _ *lanesort.Key) { slices.Sort(job.Values.U64) }),
	"last offset missing":    after(lanesort.OpSplit, func(job *lanesort.Job, _ *lanesort.Key) { job.Offsets[len(job.Offsets)-1] = 0 }),
	"a bound belongs below": before(func(job *lanesort.Job, key *lanesort.Key) {
		if s := job.Splitters; key.Kind == lanesort.Unsigned {
			job.Splitters = lanesort.Words{U8: raised(s.U8), U16: raised(s.U16), U32: raised(s.U32), U64: raised(s.U64)}
		}
	}),
	"slips past a tile": after(lanesort.OpSort, func(_ *lanesort.Job, key *lanesort.Key) {
		if keys := key.Words.U32; len(keys) == 1025 {
			keys[1023], keys[1024] = keys[1024], keys[1023]
		}
	}),
}

// A witness stands in for a test that is meant to fail.
type witness struct {
	testing.TB
	failure string
}

func (w *witness) Fatal(args ...any) {
	w.failure = fmt.Sprint(args...)
	runtime.Goexit()
}

func failureOf(t *testing.T, s lanesort.Sorter) string {
	t.Setenv("LANESORT_TRIALS", fmt.Sprint(defaultTrials)) // even under -short
	t.Setenv("LANESORT_SEED", "")
	w, done := &witness{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		Check(w, s)
	}()
	<-done
	return w.failure
}

func TestCheckCatchesWrongSorters(t *testing.T) {
	right := cpu.New(cpu.Config{})
	defer right.Close()
	if failure := failureOf(t, mutantSorter{right, before(func(*lanesort.Job, *lanesort.Key) {})}); failure != "" {
		t.Fatalf("Check fails a right Sorter: %s", failure)
	}
	for name, m := range mutants {
		t.Run(name, func(t *testing.T) {
			failure := failureOf(t, mutantSorter{right, m})
			if failure == "" {
				t.Fatal("Check passes this Sorter")
			}
			if name != "fails" && !strings.Contains(failure, "want") {
				t.Errorf("caught by an error, not by its result: %s", failure)
			}
		})
	}
}

func TestDefaultTrialsMeetEverything(t *testing.T) {
	c := Config{}.filled()
	met := map[string]bool{}
	keys := 0
	for i := range c.Trials {
		drawn := c.nthCase(i)
		op := opNames[drawn.op]
		keys += drawn.length
		met[op+" "+drawn.columns[0].keyType.name] = true
		met[fmt.Sprint(op, " segments ", drawn.layout.segmented())] = true
		met[fmt.Sprint(op, " axis ", drawn.layout >= lastAxis)] = true
		met[fmt.Sprint(op, " descending ", drawn.descending)] = true
		met[fmt.Sprint(op, " low memory ", drawn.lowMemory)] = true
		met[fmt.Sprint(op, " bits ", drawn.bits)] = true
		met[fmt.Sprint(op, " buckets ", drawn.buckets)] = true
		met[fmt.Sprint(op, " NaNFirst ", drawn.nanFirst && drawn.descending)] = true
		met[patternNames[drawn.columns[0].pattern]] = true
	}
	want := slices.Clone(patternNames[:])
	expect := func(ops Ops, feature string) {
		for _, op := range (Config{Ops: ops}).ops() {
			want = append(want, opNames[op]+" "+feature)
		}
	}
	for _, op := range c.ops() {
		for _, kt := range keyTypesOf(op) {
			expect(op, kt.name)
		}
	}
	expect(allOps&^splits, "segments true")
	expect(allOps&^splits, "axis true")
	expect(allOps&^splits&^SortWith, "descending true")
	expect(allOps&^splits&^SortWith, "NaNFirst true")
	expect(Perm|PermBy|Records, "low memory true")
	expect(Keys|Pairs|Perm|TopK, "bits true")
	for rule := range bucketRules {
		expect(splits, fmt.Sprint("buckets ", rule))
	}
	for _, feature := range want {
		if !met[feature] {
			t.Errorf("no trial has %q", feature)
		}
	}
	if keys > 500_000 {
		t.Errorf("the trials have %d keys, too many for a slow Sorter", keys)
	}
}

func TestCasesKeepToTheirConfig(t *testing.T) {
	c := Config{Ops: Pairs | TopK, Flat: true, MaxLen: 700, Edges: []int{96}}
	rapid.Check(t, func(t *rapid.T) {
		drawn := c.Cases().Draw(t, "case")
		if drawn.op&c.Ops == 0 || drawn.layout != whole || drawn.length > c.MaxLen {
			t.Fatalf("%v is outside %+v", drawn, c)
		}
		if first, second := drawn.instance(), drawn.instance(); first.columns[0].keys.String() != second.columns[0].keys.String() {
			t.Fatalf("%v gives different keys each time", drawn)
		}
	})
}

func TestOracleOrdersNaNs(t *testing.T) {
	keys := numbersOf([]float64{3, math.NaN(), 1, 2, math.NaN(), 1})
	if got, want := Oracle(6, keys.compare), []int{1, 4, 2, 5, 3, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
