package lanesort_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/host/few"
	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/proptest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestColumnsTakeFewWords(t *testing.T) {
	var (
		year     = lanesort.Col([]int64{1999, 2026, 2000})             // 5 bits
		country  = lanesort.Col([]string{"NO", "US", "BR"})            // 2 bits
		pages    = lanesort.Col([]uint64{0, 4096, 3 * 4096})           // 2 bits
		constant = lanesort.Col([]float64{0, math.Copysign(0, -1), 0}) // none
		full     = lanesort.Col([]uint64{0, 1, math.MaxUint64})
	)
	for want, cols := range map[string][]lanesort.Column{
		"[9/32]":             {year, country.Desc(), constant, pages},
		"[2/32]":             {full.NullsLast([]bool{true, true, false})},
		"[64/64]":            {full.NullsLast([]bool{true, true, true}), constant},
		"[64/64 64/64 7/32]": {year, full, country, full.Desc()},
		"[0/8]":              {constant, year.NullsFirst(make([]bool, 3))},
	} {
		var got []string
		must(t, lanesort.PermBy(ctx, spy{sorter, func(job *lanesort.Job) error {
			for _, key := range job.Keys {
				got = append(got, fmt.Sprintf("%d/%d", key.Words.Bits()-key.SkipHigh, key.Words.Bits()))
			}
			return nil
		}}, cols, make([]int, 3)))
		if fmt.Sprint(got) != want {
			t.Errorf("keys have %v bits, want %s", got, want)
		}
	}
}

func TestLowMemoryLendsColumnsToTheSorter(t *testing.T) {
	a, b := []uint32{2, 1, 1}, []uint8{0, 5, 4}
	perm := make([]int, 3)
	must(t, lanesort.PermBy(ctx, spy{sorter, func(job *lanesort.Job) error {
		if !job.LowMemory || &job.Keys[0].Words.U32[0] != &a[0] || &job.Keys[1].Words.U8[0] != &b[0] {
			return errors.New("the columns were copied")
		}
		return nil
	}}, []lanesort.Column{lanesort.Col(a), lanesort.Col(b)}, perm, lanesort.LowMemory()))
	if !slices.Equal(perm, []int{2, 1, 0}) {
		t.Errorf("got %v", perm)
	}
}

func TestBitsApplyToEveryColumn(t *testing.T) {
	cols := []lanesort.Column{lanesort.Col([]uint8{0x11, 0x21, 0xF0}), lanesort.Col([]uint32{0x03, 0xF2, 0x09})}
	perm := make([]int, 3)
	must(t, lanesort.PermBy(ctx, sorter, cols, perm, lanesort.Bits(0, 4)))
	if !slices.Equal(perm, []int{2, 1, 0}) {
		t.Errorf("got %v", perm)
	}
}

func TestStringsNeedNoDevice(t *testing.T) {
	lost := spy{sorter, func(*lanesort.Job) error { return errors.New("device lost") }}
	words := []string{"b", "c", "a"}
	must(t, lanesort.Keys(ctx, lost, words))
	if !slices.IsSorted(words) {
		t.Errorf("got %v", words)
	}

	closed := cpu.New(cpu.Config{})
	closed.Close()
	if err := lanesort.Keys(ctx, closed, words, lanesort.Descending()); !errors.Is(err, lanesort.ErrClosed) || words[0] != "a" {
		t.Errorf("a closed Sorter gives %v and %v", words, err)
	}
}

// A lateFailure does each job, and then reports that it failed.
type lateFailure struct{ lanesort.Sorter }

func (s lateFailure) Do(ctx context.Context, job *lanesort.Job) error {
	err := s.Sorter.Do(ctx, job)
	runtime.GC() // anything hidden in the job would now be freed
	return errors.Join(err, context.Canceled)
}

func TestValuesFollowTheirKeysAfterAnError(t *testing.T) {
	for _, workers := range []int{1, 4} { // in place, and from a copy
		s := lateFailure{cpu.New(cpu.Config{Workers: workers})}
		keys := rand.Perm(150_000)
		values := make([]*string, len(keys))
		for i, key := range keys {
			values[i] = new(strconv.Itoa(key))
		}
		check := func(err error) {
			t.Helper()
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v", err)
			}
			for i, key := range keys {
				if *values[i] != strconv.Itoa(key) {
					t.Fatalf("key %d has value %s", key, *values[i])
				}
			}
		}
		check(lanesort.Pairs(ctx, s, keys, values))
		_, err := lanesort.MultisplitPairs(ctx, s, keys, values, lanesort.BucketFunc(7, func(key int) int { return key % 7 }))
		check(err)
		check(lanesort.Records(ctx, s, values, lanesort.By(func(v **string) int { return -len(**v) })))
	}
}

func TestCallbacksRunOnceInOrderBeforeAnythingMoves(t *testing.T) {
	input := rand.Perm(100_000)
	for name, call := range map[string]func(ctx context.Context, x []int, f func(int) int) error{
		"By": func(ctx context.Context, x []int, f func(int) int) error {
			return lanesort.Records(ctx, sorter, x, lanesort.By(func(e *int) int { return f(*e) }))
		},
		"BucketFunc": func(ctx context.Context, x []int, f func(int) int) error {
			_, err := lanesort.Multisplit(ctx, sorter, x, lanesort.BucketFunc(3, f))
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			var seen []int
			must(t, call(ctx, slices.Clone(input), func(e int) int { seen = append(seen, e); return e % 3 }))
			if !slices.Equal(seen, input) {
				t.Error("the callback did not see the input once, in order")
			}

			x, calls := slices.Clone(input), 0
			cancellable, cancel := context.WithCancel(ctx)
			defer cancel()
			err := call(cancellable, x, func(e int) int { calls++; cancel(); return e % 3 })
			if !errors.Is(err, context.Canceled) || calls == len(x) {
				t.Errorf("cancelled at the first call, got %v after %d", err, calls)
			}

			defer func() {
				if cause := recover(); cause != "boom" || !slices.Equal(x, input) {
					t.Errorf("recovered %v; input intact: %v", cause, slices.Equal(x, input))
				}
			}()
			t.Errorf("no panic, but %v", call(ctx, x, func(e int) int {
				if e == input[len(input)-1] {
					panic("boom")
				}
				return e % 3
			}))
		})
	}
}

func TestByTimeOrdersInstantsOfAnyYear(t *testing.T) {
	epoch := time.Unix(0, 0)
	times := []time.Time{
		epoch.Add(1), epoch.In(time.FixedZone("east", 3600)), {}, epoch.Add(-1), epoch.UTC(), epoch.Add(time.Second),
		time.Date(9999, 1, 1, 0, 0, 0, 2, time.UTC), time.Date(9999, 1, 1, 0, 0, 0, 1, time.UTC), time.Date(-5000, 1, 1, 0, 0, 0, 0, time.UTC),
	}
	by := lanesort.ByTime(func(row *int) time.Time { return times[*row] })
	for sign, by := range map[int]lanesort.Order[int]{1: by, -1: by.Desc()} {
		rows := []int{0, 1, 2, 3, 4, 5, 6, 7, 8}
		must(t, lanesort.Records(ctx, sorter, rows, by))
		if want := proptest.Oracle(len(times), func(i, j int) int { return sign * times[i].Compare(times[j]) }); !slices.Equal(rows, want) {
			t.Errorf("direction %d: got %v, want %v", sign, rows, want)
		}
	}
}

func TestOrdersAreValues(t *testing.T) {
	tens, units := lanesort.By(func(x *int) int { return *x / 10 }), lanesort.By(func(x *int) int { return *x % 10 })
	for want, by := range map[string]lanesort.Order[int]{
		"[12 11 22 21]": tens.Then(units.Desc()),
		"[21 22 11 12]": tens.Then(units.Desc()).Desc(),
		"[11 12 21 22]": tens.Then(units),
		"[12 11 21 22]": tens,
	} {
		x := []int{21, 12, 22, 11}
		if must(t, lanesort.Records(ctx, sorter, x, by)); fmt.Sprint(x) != want {
			t.Errorf("got %v, want %s", x, want)
		}
	}
}

func TestGatherRepeatsAndSelects(t *testing.T) {
	src := []string{"a", "b", "c"}
	perm, dst := make([]uint32, 100_000), make([]string, 100_000)
	for i := range perm {
		perm[i] = rand.Uint32N(3)
	}
	must(t, lanesort.Gather(dst, src, perm))
	for i, index := range perm {
		if dst[i] != src[index] {
			t.Fatalf("dst[%d] is %q, want %q", i, dst[i], src[index])
		}
	}
}

// A crowd is a context that notes whether two goroutines were ever inside it at once.
type crowd struct {
	context.Context
	inside atomic.Int32
	met    atomic.Bool
}

func (c *crowd) Err() error {
	if c.inside.Add(1) > 1 {
		c.met.Store(true)
	}
	if !c.met.Load() {
		time.Sleep(time.Millisecond)
	}
	c.inside.Add(-1)
	return nil
}

func TestWrappedSorterKeepsItsWorkerBudget(t *testing.T) {
	names := make([]string, 100_000)
	for i := range names {
		names[i] = strconv.Itoa(rand.Int())
	}
	for _, workers := range []int{1, 4} {
		// The process's own budget is the opposite of the Sorter's.
		old := runtime.GOMAXPROCS(5 - workers)
		wrapped := struct{ lanesort.Sorter }{cpu.New(cpu.Config{Workers: workers})}
		watched := &crowd{Context: ctx}
		err := lanesort.Perm(watched, wrapped, names, make([]int, len(names)))
		runtime.GOMAXPROCS(old)
		if must(t, err); watched.met.Load() != (workers > 1) {
			t.Errorf("with a budget of %d, several goroutines at once: %v", workers, watched.met.Load())
		}
	}
}

func TestFewAndManyRecordsAgree(t *testing.T) {
	type row struct {
		score float64
		name  string
		at    time.Time
		index int
	}
	scores := []float64{math.NaN(), -1, math.Copysign(0, -1), 0, 1}
	by := lanesort.By(func(r *row) float64 { return r.score }).
		Then(lanesort.By(func(r *row) string { return r.name }).Desc()).
		Then(lanesort.ByTime(func(r *row) time.Time { return r.at }))
	for n := range 2 * few.Most {
		input := generated(n, func(i int) row {
			return row{scores[rand.IntN(len(scores))], strconv.Itoa(rand.IntN(3)), time.Unix(rand.Int64N(2), rand.Int64N(2)), i}
		})
		for sign, sort := range map[int]func(x []row){
			1:  by.Sort,
			-1: func(x []row) { must(t, lanesort.Records(ctx, sorter, x, by, lanesort.Descending())) },
		} {
			got, want := slices.Clone(input), slices.Clone(input)
			sort(got)
			slices.SortStableFunc(want, func(a, b row) int {
				return sign * cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(b.name, a.name), a.at.Compare(b.at))
			})
			if !slices.EqualFunc(got, want, func(a, b row) bool { return a.index == b.index }) {
				t.Fatalf("%d records in direction %d are out of order", n, sign)
			}
		}
	}

	closed, x := cpu.New(cpu.Config{}), []row{{score: 2}, {score: 1}}
	must(t, closed.Close())
	if err := lanesort.Records(ctx, closed, x, by); !errors.Is(err, lanesort.ErrClosed) || x[0].score != 2 {
		t.Errorf("a closed Sorter gives %v and %v", x, err)
	}
	defer func() {
		if err, _ := recover().(error); !errors.Is(err, lanesort.ErrInvalid) {
			t.Errorf("the zero Order panics with %v", err)
		}
	}()
	lanesort.Order[row]{}.Sort(x)
}

func TestGatherAxisAppliesPermAndTopK(t *testing.T) {
	for _, shape := range [][]int{{7}, {2, 3}, {3, 0, 2}, {5, 4, 3}, {41, 37, 29}} {
		n := 1
		for _, dimension := range shape {
			n *= dimension
		}
		src := rand.Perm(n)
		for axis, length := range shape {
			option, sorted, perm, got := lanesort.Axis(shape, axis), slices.Clone(src), make([]int32, n), make([]int, n)
			must(t, errors.Join(lanesort.Keys(ctx, sorter, sorted, option), lanesort.Perm(ctx, sorter, src, perm, option)))
			if must(t, lanesort.GatherAxis(got, src, perm, shape, axis)); !slices.Equal(got, sorted) {
				t.Fatalf("axis %d of %v: Perm and GatherAxis differ from Keys", axis, shape)
			}
			if n == 0 {
				continue
			}
			k, stride := (length+1)/2, 1
			for _, dimension := range shape[axis+1:] {
				stride *= dimension
			}
			var want []int
			for block := range slices.Chunk(sorted, length*stride) {
				want = append(want, block[:k*stride]...)
			}
			perm, got = perm[:len(want)], got[:len(want)]
			must(t, lanesort.TopK(ctx, sorter, src, k, perm, option))
			if must(t, lanesort.GatherAxis(got, src, perm, shape, axis)); !slices.Equal(got, want) {
				t.Fatalf("axis %d of %v: TopK and GatherAxis differ from Keys", axis, shape)
			}
		}
	}
}

func TestManyWideValuesDoNotHoldUpACancellation(t *testing.T) {
	const n = 1 << 17
	s, keys, values := cpu.New(cpu.Config{Workers: 1}), rand.Perm(n), make([][128]int, n)
	for i, key := range keys {
		values[i][0] = key
	}
	if !permute.Stoppable(t.Context(), values) {
		t.Fatal("the values are too few to test")
	}
	input := slices.Clone(keys)
	for asks, err := 0, context.Canceled; err != nil; asks += 2 {
		err = lanesort.Pairs(sorttest.Countdown(t.Context(), asks), s, keys, values)
		if err != nil && (!errors.Is(err, context.Canceled) || !slices.Equal(keys, input)) || err == nil && !slices.IsSorted(keys) {
			t.Fatalf("cancelled after %d checks: error %v, or the wrong keys", asks, err)
		}
		for i, key := range keys {
			if values[i][0] != key {
				t.Fatalf("cancelled after %d checks: key %d has value %d", asks, key, values[i][0])
			}
		}
	}
}

func TestTopKBySortsOnlyWhatItSelected(t *testing.T) {
	const n, k = 100_000, 10
	kinds, names := sorttest.Keys[uint8](sorttest.Few.With(3), n, 1), generated(n, func(int) string { return strconv.Itoa(rand.IntN(5)) })
	prices := sorttest.Keys[float32](sorttest.Few.With(50), n, 2)
	top, longest := make([]int, k), 0
	must(t, lanesort.TopKBy(ctx, spy{sorter, func(job *lanesort.Job) error {
		if job.Op == lanesort.OpPerm {
			longest = max(longest, job.Values.Len())
		}
		return nil
	}}, []lanesort.Column{lanesort.Col(kinds), lanesort.Col(names).Desc(), lanesort.Col(prices)}, k, top))
	want := proptest.Oracle(n, func(i, j int) int {
		return cmp.Or(cmp.Compare(kinds[i], kinds[j]), cmp.Compare(names[j], names[i]), cmp.Compare(prices[i], prices[j]))
	})
	if !slices.Equal(top, want[:k]) || longest > 10*k {
		t.Errorf("got %v after a sort of %d rows, want %v", top, longest, want[:k])
	}
}

// A plainSorter knows only the jobs that Job.Validate takes.
type plainSorter struct{ lanesort.Sorter }

func (s plainSorter) Do(ctx context.Context, job *lanesort.Job) error {
	if err := job.Validate(); err != nil {
		return err
	}
	return s.Sorter.Do(ctx, job)
}

func TestExtendedJobsFallBackToTheCPU(t *testing.T) {
	proptest.Config{MaxLen: 300}.Check(t, plainSorter{sorter})
}
