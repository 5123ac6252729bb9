package cpu_test

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// A table is what every call works on: a row has a key of each type, a wide value and a number.
type table struct {
	input   []uint64
	names   []string // of input
	keys    []uint64
	bytes   []uint8
	narrow  []uint8
	strings []string
	wide    [][3]uint64
	indices []uint32
	halves  []uint16
	// hashes holds 20 bytes for each row, of which the first 16 often tie.
	hashes []byte
	// cities and starts are a column of strings that repeat.
	cities []byte
	starts []int32
}

func newTable(n int) *table {
	t := &table{
		input: sorttest.Keys[uint64](sorttest.Uniform, n, 1), names: make([]string, n),
		keys: make([]uint64, n), bytes: make([]uint8, n), narrow: make([]uint8, n),
		strings: make([]string, n), wide: make([][3]uint64, n), indices: make([]uint32, n),
		halves: make([]uint16, n), starts: make([]int32, n+1),
	}
	for i, key := range t.input {
		t.names[i] = strconv.FormatUint(key, 36)
		t.hashes = binary.BigEndian.AppendUint32(append(t.hashes, make([]byte, 12)...), uint32(key>>48))
		t.hashes = binary.BigEndian.AppendUint32(t.hashes, uint32(key))
		t.cities = strconv.AppendUint(append(t.cities, "city "...), key%1000, 10)
		t.starts[i+1] = int32(len(t.cities))
	}
	return t
}

func (t *table) reset() {
	copy(t.keys, t.input)
	copy(t.strings, t.names)
	for i, key := range t.input {
		t.bytes[i], t.narrow[i], t.wide[i][0], t.indices[i] = uint8(key), ^uint8(key), key, uint32(i)
		t.halves[i] = uint16(key)&^0x4000 | 1 // no NaN or zero
	}
}

// An arrangement is a layout, and how many slices it has.
type arrangement struct {
	name     string
	option   lanesort.Option
	slices   int
	strided  bool
	offsets  int // that are converted to int
	oneSlice bool
}

// arrangements takes a multiple of 1,024.
func arrangements(n int) []arrangement {
	every := func(length int) lanesort.Option {
		offsets := make([]int32, n/length+1)
		for i := range offsets {
			offsets[i] = int32(i * length)
		}
		return lanesort.Segments(offsets)
	}
	return []arrangement{
		{name: "flat", slices: 1, oneSlice: true},
		{name: "one segment", option: every(n), slices: 1, oneSlice: true},
		{name: "tiny segments", option: every(4), slices: n / 4, offsets: n / 4},
		{name: "rows", option: lanesort.Axis([]int{n / 1024, 1024}, 1), slices: n / 1024},
		{name: "columns", option: lanesort.Axis([]int{n / 16, 16}, 0), slices: 16, strided: true},
	}
}

// A request is one call in one layout.
type request struct {
	name string
	do   func(ctx context.Context, s lanesort.Sorter) error
	// together reports whether row i still has its own parts, for a call that moves any.
	together func(i int) bool
	// scratch is the most bytes for a row that the call's documentation allows.
	scratch float64
	// flatNumbers says that all the work may be one sort of numbers.
	flatNumbers bool
}

// requests returns every call in every layout that it takes.
func (t *table) requests() (all []request) {
	const key, index, wide, text, stages = 8, 4, 24, 40, 24
	const ofPlaces = key + 16 + index + text + stages
	type sorter = lanesort.Sorter
	n := len(t.input)
	paired := func(i int) bool { return t.keys[i] == t.input[t.indices[i]] }
	followed := func(i int) bool { return t.keys[i] == t.wide[i][0] }
	cols := []lanesort.Column{lanesort.Col(t.bytes), lanesort.Col(t.input)}
	byKey := lanesort.By(func(row *[3]uint64) uint64 { return row[0] })
	byName := lanesort.ByBytes(func(row *[3]uint64) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(row)), key) })
	comparator := lanesort.Comparator[[3]uint64]{Compare: func(a, b *[3]uint64) int { return cmp.Compare(a[0], b[0]) }}
	hashes := []lanesort.Column{lanesort.ColFixed(t.hashes, 20)}
	places := []lanesort.Column{lanesort.ColBytes(t.starts, t.cities), lanesort.Col(t.names), lanesort.Col(t.input)}
	for _, a := range arrangements(n) {
		add := func(name string, scratch, band float64, together func(int) bool, do func(context.Context, sorter) error) {
			if a.strided {
				scratch += band
			}
			all = append(all, request{name + "/" + a.name, do, together, scratch + float64(8*a.offsets)/float64(n), a.oneSlice && !strings.Contains(name, "strings")})
		}
		o := a.option
		add("Keys", key, key, nil, func(ctx context.Context, s sorter) error { return lanesort.Keys(ctx, s, t.keys, o) })
		add("Pairs", key+index, key+index, paired, func(ctx context.Context, s sorter) error { return lanesort.Pairs(ctx, s, t.keys, t.indices, o) })
		add("Pairs of bytes", 1+2+8, 1+index, func(i int) bool { return t.bytes[i] == ^t.narrow[i] },
			func(ctx context.Context, s sorter) error { return lanesort.Pairs(ctx, s, t.bytes, t.narrow, o) })
		add("wide values", wide+2*key+8, key+index, followed, func(ctx context.Context, s sorter) error { return lanesort.Pairs(ctx, s, t.keys, t.wide, o) })
		add("Keys of strings", text, 16, nil, func(ctx context.Context, s sorter) error { return lanesort.Keys(ctx, s, t.strings, o) })
		add("Pairs of strings", text+index, 16+index, func(i int) bool { return t.strings[i] == t.names[t.indices[i]] },
			func(ctx context.Context, s sorter) error { return lanesort.Pairs(ctx, s, t.strings, t.indices, o) })
		add("Perm", 2*key+index, key+index, nil, func(ctx context.Context, s sorter) error { return lanesort.Perm(ctx, s, t.input, t.indices, o) })
		add("Perm of strings", text, 16+index, nil, func(ctx context.Context, s sorter) error { return lanesort.Perm(ctx, s, t.names, t.indices, o) })
		add("LowMemory", 0, index, nil, func(ctx context.Context, s sorter) error {
			return lanesort.Perm(ctx, s, t.input, t.indices, o, lanesort.LowMemory())
		})
		add("PermBy", 12+16+index, index, nil, func(ctx context.Context, s sorter) error { return lanesort.PermBy(ctx, s, cols, t.indices, o) })
		add("Records", key+index+2*key+index+wide, key+index, nil, func(ctx context.Context, s sorter) error { return lanesort.Records(ctx, s, t.wide, byKey, o) })
		add("Records in LowMemory", key+index, index, nil, func(ctx context.Context, s sorter) error {
			return lanesort.Records(ctx, s, t.wide, byKey, o, lanesort.LowMemory())
		})
		add("halves", 2, 2, nil, func(ctx context.Context, s sorter) error {
			return lanesort.Keys(ctx, s, t.halves, o, lanesort.Float16())
		})
		add("ColFixed", 16+16+index+stages, index, nil, func(ctx context.Context, s sorter) error { return lanesort.PermBy(ctx, s, hashes, t.indices, o) })
		add("PermBy of strings", ofPlaces, index, nil, func(ctx context.Context, s sorter) error { return lanesort.PermBy(ctx, s, places, t.indices, o) })
		add("Records by strings of bytes", 16+key+index+text+wide, 16+index, nil, func(ctx context.Context, s sorter) error { return lanesort.Records(ctx, s, t.wide, byName, o) })
		add("SortWith", wide, wide, nil, func(ctx context.Context, s sorter) error { return lanesort.SortWith(ctx, s, t.wide, comparator, o) })

		k := max(n/a.slices/8, 1)
		top := t.indices[:k*a.slices]
		add("TopK", 3*(key+index)/8.0, key+index, nil, func(ctx context.Context, s sorter) error { return lanesort.TopK(ctx, s, t.input, k, top, o) })
		add("TopK of strings", 3*(text+index)/8.0, 16+index, nil, func(ctx context.Context, s sorter) error { return lanesort.TopK(ctx, s, t.names, k, top, o) })
		add("TopKBy", 12+16+index+stages, index, nil, func(ctx context.Context, s sorter) error { return lanesort.TopKBy(ctx, s, cols, k, top, o) })
		add("TopKBy of strings", ofPlaces, index, nil, func(ctx context.Context, s sorter) error { return lanesort.TopKBy(ctx, s, places, k, top, o) })
	}
	split := func(b lanesort.Buckets[uint64]) func(context.Context, sorter) error {
		return func(ctx context.Context, s sorter) error {
			_, err := lanesort.MultisplitPairs(ctx, s, t.keys, t.indices, b)
			return err
		}
	}
	return append(all,
		request{"BitField", split(lanesort.BitField[uint64](8, 16)), paired, key + index, true},
		request{"Splitters", split(lanesort.Splitters([]uint64{1 << 62, 1 << 63})), paired, key + index + 2, false},
		request{"BucketFunc", split(lanesort.BucketFunc(7, func(key uint64) int { return int(key % 7) })), paired, key + index + 12, false},
		request{"BucketFunc of bytes", func(ctx context.Context, s sorter) error {
			_, err := lanesort.Multisplit(ctx, s, t.bytes, lanesort.BucketFunc(7, func(key uint8) int { return int(key % 7) }))
			return err
		}, nil, 1 + 12, false})
}

// digest does not depend on the order of any column that a call moves.
func (t *table) digest() (sum uint64) {
	for i, key := range t.keys {
		name := uint64(uintptr(unsafe.Pointer(unsafe.StringData(t.strings[i]))))
		sum += sorttest.Mix(key) + sorttest.Mix(uint64(t.bytes[i])) + sorttest.Mix(t.wide[i][0]+1) + sorttest.Mix(name) + sorttest.Mix(uint64(t.halves[i])+2)
	}
	return sum
}

// Every call looks at its context at least once for each batch of keys, returns
// at once when that has ended, and loses nothing.
func TestEveryCallCanBeCancelled(t *testing.T) {
	data := newTable(layout.MinShared)
	data.reset()
	digest := data.digest()
	for i, r := range data.requests() {
		if testing.Short() && i%4 != 0 {
			continue
		}
		workers := 1 + 3*(i%2)
		s := newSorter(t, workers)
		data.reset()
		whole := sorttest.Countdown(t.Context(), math.MaxInt)
		must(t, r.do(whole, s))
		polls := int(whole.Asked.Load())
		if polls < layout.MinShared/layout.BatchKeys && !r.flatNumbers {
			t.Errorf("%s on %d workers looked at its context %d times", r.name, workers, polls)
		}
		for _, asks := range []int{polls / 4, polls * 7 / 8} {
			data.reset()
			ctx := sorttest.Countdown(t.Context(), asks)
			err := r.do(ctx, s)
			// The last looks of several workers vary, and may find nothing left to stop.
			if !errors.Is(err, context.Canceled) && (err != nil || asks == polls/4) {
				t.Errorf("%s on %d workers, cancelled at look %d of %d: %v", r.name, workers, asks, polls, err)
			}
			if data.digest() != digest {
				t.Fatalf("%s, cancelled at look %d of %d, lost data", r.name, asks, polls)
			}
			for row := 0; r.together != nil && row < len(data.keys); row++ {
				if !r.together(row) {
					t.Fatalf("%s, cancelled at look %d of %d, parted row %d", r.name, asks, polls, row)
				}
			}
		}
	}
}

// A stopwatch is a context that notes the longest time for which nobody looked at it.
type stopwatch struct {
	context.Context
	mu      sync.Mutex
	last    time.Time
	longest time.Duration
}

func (s *stopwatch) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.longest, s.last = max(s.longest, time.Since(s.last)), time.Now()
	return nil
}

// BenchmarkCancellation reports, for every call and layout on one worker, the longest
// time between looks at the context, and the longest from a cancellation to the return.
func BenchmarkCancellation(b *testing.B) {
	data := newTable(1 << 23)
	for _, r := range data.requests() {
		b.Run(r.name, func(b *testing.B) {
			s := newSorter(b, 1)
			var gap, stop time.Duration
			for b.Loop() {
				data.reset()
				start := time.Now()
				watch := &stopwatch{Context: b.Context(), last: start}
				must(b, errors.Join(r.do(watch, s), watch.Err()))
				gap = max(gap, watch.longest)

				wait := rand.N(time.Since(start))
				data.reset()
				ctx, cancel := context.WithTimeout(b.Context(), wait)
				start = time.Now()
				_ = r.do(ctx, s) // it may finish in time
				stop = max(stop, time.Since(start)-wait)
				cancel()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(gap.Seconds()*1e3, "gap-ms")
			b.ReportMetric(stop.Seconds()*1e3, "stop-ms")
		})
	}
}

// BenchmarkStopTheWorld reports the longest that the runtime waits to stop all
// goroutines, as the garbage collector does, while a call runs on one worker.
func BenchmarkStopTheWorld(b *testing.B) {
	data := newTable(1 << 23)
	sortFunc := request{name: "SortFunc", do: func(context.Context, lanesort.Sorter) error {
		lanesort.SortFunc(data.wide, func(a, b [3]uint64) int { return cmp.Compare(a[0]>>60, b[0]>>60) })
		return nil
	}}
	for _, r := range append(data.requests(), sortFunc) {
		b.Run(r.name, func(b *testing.B) {
			s, done := newSorter(b, 1), make(chan error, 1)
			var longest time.Duration
			var stats runtime.MemStats
			for b.Loop() {
				data.reset()
				runtime.GC()
				collect := debug.SetGCPercent(-1) // or a stop would wait for the collector, not the sort
				go func() { done <- r.do(b.Context(), s) }()
				for len(done) == 0 {
					start := time.Now()
					runtime.ReadMemStats(&stats)
					longest = max(longest, time.Since(start))
					time.Sleep(200 * time.Microsecond)
				}
				debug.SetGCPercent(collect)
				must(b, <-done)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(longest.Seconds()*1e3, "wait-ms")
		})
	}
}
