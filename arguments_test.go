package lanesort_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
)

// A spy shows each job to see before its Sorter gets it. An error from see
// fails the job.
type spy struct {
	lanesort.Sorter
	see func(*lanesort.Job) error
}

func (s spy) Do(ctx context.Context, job *lanesort.Job) error {
	if err := s.see(job); err != nil {
		return err
	}
	return s.Sorter.Do(ctx, job)
}

func splitError[K lanesort.Number](s lanesort.Sorter, keys []K, b lanesort.Buckets[K], opts ...lanesort.Option) error {
	offsets, err := lanesort.Multisplit(ctx, s, keys, b, opts...)
	if offsets != nil {
		return fmt.Errorf("got offsets %v", offsets)
	}
	return err
}

func allTie[T any]() lanesort.Comparator[T] {
	return lanesort.Comparator[T]{Compare: func(_, _ *T) int { return 0 }}
}

func TestBadArgumentsAreRefusedWithTheirCause(t *testing.T) {
	var (
		keys   = []uint32{4, 3, 2, 1}
		ints   = []int{0, 4, 2, 1}
		floats = []float32{4, 3, 2, 1}
		words  = []string{"d", "c", "b", "a"}
		perm   = []int32{9, 9, 9, 9}

		noContext context.Context
		self      = lanesort.By(func(k *uint32) uint32 { return *k })
		cols      = func(cols ...lanesort.Column) []lanesort.Column { return cols }
		col       = lanesort.Col(keys)
	)
	s := spy{sorter, func(*lanesort.Job) error { return errors.New("the job reached the Sorter") }}
	data := func() string { return fmt.Sprint(keys, ints, floats, words, perm) }
	before := data()
	refused := func(cause string, err error) {
		t.Helper()
		if !errors.Is(err, lanesort.ErrInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want ErrInvalid with %q", err, cause)
		}
		if data() != before {
			t.Fatalf("the data changed to %s", data())
		}
	}

	refused("nil Sorter", lanesort.Keys(ctx, nil, keys))
	refused("nil Sorter", lanesort.Keys(ctx, nil, words))
	refused("nil Context", lanesort.Keys(noContext, s, keys))

	refused("3 values for 4 keys", lanesort.Pairs(ctx, s, keys, words[:3]))
	refused("0 values for 4 keys", lanesort.Pairs(ctx, s, keys, floats[:0]))
	refused("room for 3", lanesort.Perm(ctx, s, keys, perm[:3]))
	refused("room for 4", lanesort.Perm(ctx, s, words[:3], perm))

	refused("overlap", lanesort.Pairs(ctx, s, keys[:3], keys[1:]))
	refused("overlap", lanesort.Pairs(ctx, s, words[1:], words[:3]))
	refused("overlap", lanesort.Perm(ctx, s, keys, keys))
	refused("overlap", lanesort.TopK(ctx, s, keys, 1, keys[3:]))
	refused("overlap", lanesort.Keys(ctx, s, ints, lanesort.Segments(ints[:2])))
	refused("overlap", lanesort.Keys(ctx, s, keys, lanesort.Segments(keys[:1])))
	refused("overlap", lanesort.Perm(ctx, s, words, ints, lanesort.Segments(ints[:2])))
	refused("overlap", lanesort.PermBy(ctx, s, cols(col, lanesort.Col(perm)), perm))
	refused("overlap", splitError(s, keys, lanesort.Splitters(keys[:1])))

	refused("bits 3 to 2", lanesort.Keys(ctx, s, keys, lanesort.Bits(3, 2)))
	refused("bits -1 to 2", lanesort.Keys(ctx, s, keys, lanesort.Bits(-1, 2)))
	refused("bits 0 to 33", lanesort.Keys(ctx, s, keys[:0], lanesort.Bits(0, 33)))
	refused("unsigned", lanesort.Keys(ctx, s, ints, lanesort.Bits(0, 8)))
	refused("unsigned", lanesort.Keys(ctx, s, floats, lanesort.Bits(0, 32)))
	refused("unsigned", lanesort.Pairs(ctx, s, words, keys, lanesort.Bits(0, 8)))
	refused("unsigned", lanesort.PermBy(ctx, s, cols(col, lanesort.Col(words)), perm, lanesort.Bits(0, 8)))
	refused("conflicts", lanesort.Keys(ctx, s, keys, lanesort.Bits(0, 8), lanesort.Bits(0, 9)))
	refused("LowMemory", lanesort.Keys(ctx, s, keys, lanesort.LowMemory()))
	refused("LowMemory", lanesort.Keys(ctx, s, words, lanesort.LowMemory()))

	refused("at least one", lanesort.Keys(ctx, s, keys, lanesort.Segments([]int{})))
	refused("falls from 3 to 2", lanesort.Pairs(ctx, s, keys, words, lanesort.Segments([]int{0, 3, 2})))
	refused("is 5", lanesort.Keys(ctx, s, words, lanesort.Segments([]int{0, 5})))
	refused("is 5", lanesort.Records(ctx, s, keys, self.Then(self), lanesort.Segments([]int{0, 5})))
	refused("is -1", lanesort.Keys(ctx, s, keys, lanesort.Segments([]int32{-1, 2})))
	refused("is 18446744073709551615", lanesort.Keys(ctx, s, keys, lanesort.Segments([]uint64{0, math.MaxUint64})))
	refused("more than one", lanesort.Keys(ctx, s, keys, lanesort.Segments([]int{0, 4}), lanesort.Axis([]int{4}, 0)))

	refused("6 elements", lanesort.Keys(ctx, s, keys, lanesort.Axis([]int{2, 3}, 0)))
	refused("0 elements", lanesort.Keys(ctx, s, keys, lanesort.Axis([]int{4, 0}, 0)))
	refused("no such axis", lanesort.Keys(ctx, s, keys, lanesort.Axis([]int{2, 2}, 2)))
	refused("no such axis", lanesort.Keys(ctx, s, keys, lanesort.Axis([]int{2, 2}, -1)))
	refused("no such axis", lanesort.Keys(ctx, s, keys[:1], lanesort.Axis(nil, 0)))
	refused("negative", lanesort.Keys(ctx, s, keys, lanesort.Axis([]int{-2, -2}, 0)))
	refused("overflows", lanesort.Keys(ctx, s, keys, lanesort.Axis([]int{math.MaxInt/2 + 2, 4}, 1))) // wraps to 4
	refused("overflows", lanesort.Keys(ctx, s, keys[:0], lanesort.Axis([]int{math.MaxInt, 0, math.MaxInt}, 1)))

	refused("k is -1", lanesort.TopK(ctx, s, keys, -1, perm[:0]))
	refused("k is 4", lanesort.TopK(ctx, s, words[:3], 4, perm))
	refused("k is 3", lanesort.TopK(ctx, s, keys, 3, perm, lanesort.Axis([]int{2, 2}, 1)))
	refused("room for 4", lanesort.TopK(ctx, s, keys, 2, perm))
	refused("the result has 3", lanesort.TopK(ctx, s, keys, 2, perm, lanesort.Segments([]int{0, 1, 4})))
	refused("k is -1", lanesort.TopK(ctx, s, keys, -1, perm[:0], lanesort.Segments([]int{0})))

	refused("no columns", lanesort.PermBy(ctx, s, nil, perm))
	refused("column 1 did not come from Col", lanesort.PermBy(ctx, s, cols(col, lanesort.Column{}), perm))
	refused("column 1 has 3 rows", lanesort.PermBy(ctx, s, cols(col, lanesort.Col(words[:3])), perm))
	refused("0 marks", lanesort.PermBy(ctx, s, cols(col.NullsLast(nil)), perm))
	refused("Order", lanesort.Records(ctx, s, keys, lanesort.Order[uint32]{}))
	refused("Order", lanesort.Records(ctx, s, keys, self.Then(lanesort.By[uint32, int](nil)).Then(self)))
	refused("Order", lanesort.Records(ctx, s, keys, lanesort.ByTime[uint32]((func(*uint32) time.Time)(nil)).Desc()))
	refused("Order", lanesort.Records(ctx, s, keys, lanesort.ByBool[uint32](nil)))
	refused("Order", lanesort.Records(ctx, s, keys, lanesort.ByBytes[uint32](nil)))

	halves, text := []uint16{4, 3, 2, 1}, []byte("dcba")
	refused("uint16", lanesort.Keys(ctx, s, keys, lanesort.Float16()))
	refused("uint16", lanesort.Keys(ctx, s, []int16{2, 1}, lanesort.BFloat16()))
	refused("uint16", lanesort.Keys(ctx, s, words, lanesort.Float16()))
	refused("uint16 keys, in column 1", lanesort.PermBy(ctx, s, cols(lanesort.Col(halves), col), perm, lanesort.Float16()))
	refused("uint16", lanesort.PermBy(ctx, s, cols(lanesort.ColFixed(text, 2).With(lanesort.Float16())), perm[:2]))
	refused("unsigned", lanesort.Keys(ctx, s, halves, lanesort.Float16(), lanesort.Bits(0, 8)))
	refused("conflicts", lanesort.Keys(ctx, s, halves, lanesort.Float16(), lanesort.BFloat16()))
	refused("conflicts", lanesort.Keys(ctx, s, floats, lanesort.NaNFirst(), lanesort.NaNLast()))
	refused("NaNFirst conflicts with NaNLast, in column 1", lanesort.PermBy(ctx, s, cols(col, col.With(lanesort.NaNLast()).With(lanesort.NaNFirst())), perm))
	refused("a column takes no LowMemory", lanesort.PermBy(ctx, s, cols(col.With(lanesort.LowMemory())), perm))
	refused("unsigned", lanesort.PermBy(ctx, s, cols(lanesort.ColFixed(text, 1).With(lanesort.Bits(0, 4))), perm))
	refused("width 3", lanesort.PermBy(ctx, s, cols(lanesort.ColFixed(text, 3)), perm[:1]))
	refused("width 0", lanesort.PermBy(ctx, s, cols(col, lanesort.ColFixed(nil, 0)), perm))
	refused("offset 2 of column 0", lanesort.PermBy(ctx, s, cols(lanesort.ColBytes(ints, text)), perm[:3]))
	refused("offset 1 of column 0", lanesort.PermBy(ctx, s, cols(lanesort.ColBytes([]int32{0, 5}, text)), perm[:1]))
	refused("offset 0 of column 0", lanesort.TopKBy(ctx, s, cols(lanesort.ColBytes([]int32{-1, 2}, text)), 0, perm[:0]))
	refused("overlap", lanesort.PermBy(ctx, s, cols(lanesort.ColBytes(perm[:2], make([]byte, 9))), perm[1:2]))
	refused("no columns", lanesort.TopKBy(ctx, s, nil, 0, perm[:0]))
	refused("k is 5", lanesort.TopKBy(ctx, s, cols(col, col), 5, make([]int, 5)))
	refused("room for 4", lanesort.TopKBy(ctx, s, cols(col, col), 2, perm))
	refused("LowMemory", lanesort.TopKBy(ctx, s, cols(col, col), 4, perm, lanesort.LowMemory()))

	refused("nil Compare", lanesort.SortWith(ctx, s, keys, lanesort.Comparator[uint32]{}))
	refused("holds pointers", lanesort.SortWith(ctx, s, words, allTie[string]()))
	refused("holds pointers", lanesort.SortWith(ctx, s, nil, allTie[struct{ links [2]*int }]()))
	refused("129 bytes", lanesort.SortWith(ctx, s, nil, allTie[[129]byte]()))
	refused("0 bytes", lanesort.SortWith(ctx, s, nil, allTie[struct{}]()))
	refused("takes no Descending", lanesort.SortWith(ctx, s, keys, allTie[uint32](), lanesort.Descending()))
	refused("is 5", lanesort.SortWith(ctx, s, keys, allTie[uint32](), lanesort.Segments([]int{0, 5})))
	refused("overlap", lanesort.SortWith(ctx, s, ints, allTie[int](), lanesort.Segments(ints[:2])))

	last := func(key uint32) int { return int(4 - key) }
	refused("Buckets", splitError(s, keys, lanesort.Buckets[uint32]{}))
	refused("Buckets", splitError(s, keys, lanesort.BucketFunc[uint32](2, nil)))
	refused("0 buckets", splitError(s, keys, lanesort.BucketFunc(0, last)))
	refused("65537 buckets", splitError(s, keys, lanesort.BucketFunc(65537, last)))
	refused("key 3 goes to bucket 3", splitError(s, keys, lanesort.BucketFunc(3, last)))
	refused("bucket -1", splitError(s, keys, lanesort.BucketFunc(3, func(uint32) int { return -1 })))
	refused("65537 buckets", splitError(s, keys, lanesort.Splitters(make([]uint32, 65536))))
	refused("splitter 2 is less", splitError(s, ints, lanesort.Splitters([]int{-1, 1, 0})))
	refused("splitter 1 is less", splitError(s, floats[:0], lanesort.Splitters([]float32{1, float32(math.NaN())})))
	refused("17 bits", splitError(s, keys, lanesort.BitField[uint32](0, 17)))
	refused("bits 30 to 34", splitError(s, keys, lanesort.BitField[uint32](30, 34)))
	refused("Splitters", splitError(s, halves, lanesort.BitField[uint16](0, 2), lanesort.Float16()))
	refused("splitter 1 is less", splitError(s, halves, lanesort.Splitters([]uint16{0x4000, 0xC000}), lanesort.Float16()))
	refused("takes no", splitError(s, keys, lanesort.BitField[uint32](0, 2), lanesort.Descending()))

	dst := slices.Clone(words)
	refused("3 indices", lanesort.Gather(words, dst, []int{0, 1, 2}))
	refused("perm[1] is 4", lanesort.Gather(words, dst, ints))
	refused("perm[1] is -1", lanesort.Gather(words[:2], dst, []int32{3, -1}))
	refused("overlaps", lanesort.Gather(words[:2], words[1:], []int{0, 1}))
	refused("overlaps", lanesort.Gather(ints[:1], []int{7}, ints[:1]))
	refused("perm[1] is 2, but the axis has 2", lanesort.GatherAxis(words[:2], dst, []int{0, 2}, []int{2, 2}, 1))
	refused("3 indices cannot be shared", lanesort.GatherAxis(words[:3], dst, []int{0, 1, 0}, []int{2, 2}, 1))
	refused("among 0 slices", lanesort.GatherAxis(words[:1], nil, []int{0}, []int{0, 2}, 1))
	refused("6 elements", lanesort.GatherAxis(words[:2], dst, []int{0, 1}, []int{2, 3}, 1))
	refused("no such axis", lanesort.GatherAxis(words[:2], dst, []int{0, 1}, []int{2, 2}, 2))
	refused("overlaps", lanesort.GatherAxis(words[:2], words, []int{0, 1}, []int{2, 2}, 1))
}

func TestValidate(t *testing.T) {
	type (
		job   = lanesort.Job
		key   = lanesort.Key
		words = lanesort.Words
	)
	u32 := func(n int) words { return words{U32: make([]uint32, n)} }
	split := func(j *job) { j.Op, j.Keys[0].SkipHigh, j.Offsets = lanesort.OpSplit, 30, make([]int, 5) }
	bounded := func(j *job) { j.Op, j.Splitters, j.Offsets = lanesort.OpSplit, u32(3), make([]int, 5) }
	for cause, spoil := range map[string]func(j *job){
		"no key column":          func(j *job) { j.Keys = nil },
		"only OpPerm":            func(j *job) { j.Keys = append(j.Keys, j.Keys[0]) },
		"column 1 has 5":         func(j *job) { j.Op, j.Keys = lanesort.OpPerm, append(j.Keys, key{Words: u32(5)}) },
		"several widths":         func(j *job) { j.Keys[0].Words.U8 = []uint8{1} },
		"unknown KeyKind":        func(j *job) { j.Keys[0].Kind = 3 },
		"float keys of 16":       func(j *job) { j.Keys[0] = key{Words: words{U16: make([]uint16, 6)}, Kind: lanesort.Float} },
		"only unsigned keys can": func(j *job) { j.Keys[0].Kind, j.Keys[0].SkipLow = lanesort.Signed, 1 },
		"skip 16 low and 17":     func(j *job) { j.Keys[0].SkipLow, j.Keys[0].SkipHigh = 16, 17 },
		"cannot skip":            func(j *job) { j.Keys[0].SkipLow, j.Keys[0].SkipHigh = math.MaxInt, math.MaxInt },
		"all 32-bit":             func(j *job) { j.Values = words{U16: make([]uint16, 6)} },
		"5 values":               func(j *job) { j.Values = u32(5) },
		"room for 0":             func(j *job) { j.Op, j.Values = lanesort.OpPerm, words{} },
		"K is only":              func(j *job) { j.K = 1 },
		"LowMemory":              func(j *job) { j.LowMemory = true },
		"only for OpSplit":       func(j *job) { j.Offsets = []int{0} },
		"both":                   func(j *job) { j.Layout = lanesort.Layout{Segments: []int{0}, Length: 6, Stride: 1} },
		"positive":               func(j *job) { j.Layout.Length = 6 },
		"does not divide":        func(j *job) { j.Layout = lanesort.Layout{Length: 2, Stride: 2} },
		"overlap the values":     func(j *job) { j.Values = j.Keys[0].Words },
		"neither a direction":    func(j *job) { split(j); j.Keys[0].Descending = true },
		"4 offsets for 4":        func(j *job) { split(j); j.Offsets = j.Offsets[1:] },
		"-1 buckets":             func(j *job) { split(j); j.Offsets = nil },
		"32 bits":                func(j *job) { split(j); j.Keys[0].SkipHigh = 0 },
		"whole keys":             func(j *job) { bounded(j); j.Keys[0].SkipLow = 1 },
		"64-bit splitters":       func(j *job) { bounded(j); j.Splitters = words{U64: make([]uint64, 3)} },
	} {
		j := job{Op: lanesort.OpSort, Keys: []key{{Words: u32(6)}}, Values: u32(6)}
		if err := j.Validate(); err != nil {
			t.Fatal(err)
		}
		spoil(&j)
		if err := j.Validate(); !errors.Is(err, lanesort.ErrInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want ErrInvalid with %q", err, cause)
		}
	}
	if err := (*job)(nil).Validate(); !errors.Is(err, lanesort.ErrInvalid) {
		t.Errorf("a nil Job gives %v", err)
	}
	for _, op := range []lanesort.Op{0, lanesort.OpSplit + 1} {
		if err := (&job{Op: op}).Validate(); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("Op %d gives %v", op, err)
		}
	}
}
