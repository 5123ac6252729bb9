package plan_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
	"github.com/lanesort/lanesort/job"
)

// A workKind is a job but for its keys and layout.
type workKind struct {
	name      string
	op        job.Op
	columns   []columnKind
	valueBits int
	lowMemory bool
}

type columnKind struct {
	bits  int
	order job.Key
}

var (
	uint32Column  = columnKind{32, job.Key{}}
	uint64Column  = columnKind{64, job.Key{}}
	int32Falling  = columnKind{32, job.Key{Kind: job.Signed, Descending: true}}
	int64Column   = columnKind{64, job.Key{Kind: job.Signed}}
	float32Column = columnKind{32, job.Key{Kind: job.Float}}
	float32Down   = columnKind{32, job.Key{Kind: job.Float, Descending: true}}
	float64Last   = columnKind{64, job.Key{Kind: job.Float, NaNLast: true}}
	float64Down   = columnKind{64, job.Key{Kind: job.Float, Descending: true}}
	someBits      = columnKind{32, job.Key{SkipLow: 3, SkipHigh: 25}}
)

// workKinds has one of each kind of item and of each way that values move.
var workKinds = []workKind{
	{name: "int32", op: job.OpSort, columns: []columnKind{int32Falling}},
	{name: "int64", op: job.OpSort, columns: []columnKind{int64Column}},
	{name: "float32", op: job.OpSort, columns: []columnKind{float32Column}},
	{name: "float32 falling", op: job.OpSort, columns: []columnKind{float32Down}},
	{name: "float64", op: job.OpSort, columns: []columnKind{float64Last}},
	{name: "float64 falling", op: job.OpSort, columns: []columnKind{float64Down}},
	{name: "some bits", op: job.OpSort, columns: []columnKind{someBits}},
	{name: "pairs", op: job.OpSort, columns: []columnKind{float32Column}, valueBits: 64},
	{name: "wide pairs", op: job.OpSort, columns: []columnKind{uint64Column}, valueBits: 32},
	{name: "perm", op: job.OpPerm, columns: []columnKind{uint32Column}, valueBits: 32},
	{name: "low memory", op: job.OpPerm, columns: []columnKind{float64Down}, valueBits: 32, lowMemory: true},
	{name: "long keys", op: job.OpPerm, columns: []columnKind{uint64Column, float32Down, int64Column}, valueBits: 32},
}

// tyingBits are keys that tie with one another or with padding.
var tyingBits = map[int][]uint64{
	32: {0, 1, 1 << 31, 1<<31 | 1, 0x7F80_0000, 0xFF80_0000, 0x7FC0_0001, 0xFF80_0001, math.MaxInt32, math.MaxUint32},
	64: {0, 1, 1 << 63, 1<<63 | 1, 0x7FF << 52, 0xFFF << 52, 0x7FF<<52 | 1, 0xFFF8 << 48, math.MaxInt64, math.MaxUint64},
}

// job draws the same job for the same arguments. Half of its keys tie.
func (w workKind) job(n int, l job.Layout, k int) *job.Job {
	random := rand.New(rand.NewPCG(uint64(n), uint64(k)))
	j := &job.Job{Op: w.op, Layout: l, K: k, LowMemory: w.lowMemory}
	for _, column := range w.columns {
		column.order.Words = drivertest.WordsFrom(column.bits, n, func(int) uint64 {
			if ties := tyingBits[column.bits]; random.IntN(2) == 0 {
				return ties[random.IntN(len(ties))]
			}
			return random.Uint64()
		})
		j.Keys = append(j.Keys, column.order)
	}
	if w.op == job.OpTopK {
		n = k * l.Count(n)
	}
	j.Values = drivertest.WordsFrom(w.valueBits, n, func(int) uint64 { return random.Uint64() })
	return j
}

// agree fails unless do leaves a job as package cpu leaves its twin.
func agree(t *testing.T, do func(*job.Job) error, j func() *job.Job) {
	t.Helper()
	got, want := j(), j()
	reference := cpu.New(cpu.Config{Workers: 1})
	defer reference.Close()
	if err := cmp.Or(reference.Do(t.Context(), want), do(got)); err != nil {
		t.Fatalf("%s: %v", describeJob(got), err)
	}
	same := func(a, b job.Words) bool { return slices.Equal(a.U32, b.U32) && slices.Equal(a.U64, b.U64) }
	if !same(got.Keys[0].Words, want.Keys[0].Words) {
		t.Fatalf("%s: wrong keys", describeJob(got))
	}
	if !same(got.Values, want.Values) {
		t.Fatalf("%s: wrong values", describeJob(got))
	}
}

func describeJob(j *job.Job) string {
	return fmt.Sprintf("%d keys, layout %v, k %d", j.Keys[0].Words.Len(), j.Layout, j.K)
}

// A sized is a number of keys and their layout.
type sized struct {
	n      int
	layout job.Layout
}

func axisOf(outer, length, stride int) sized {
	return sized{outer * length * stride, job.Layout{Length: length, Stride: stride}}
}

// segmentsOf leaves keys outside the segments at both ends.
func segmentsOf(lengths ...int) sized {
	offsets := []int{2}
	for _, length := range lengths {
		offsets = append(offsets, offsets[len(offsets)-1]+length)
	}
	return sized{offsets[len(offsets)-1] + 3, job.Layout{Segments: offsets}}
}

// layoutsAround returns layouts that need from no pass to three, in four
// groups: flat, rows, columns and segments.
func layoutsAround(tile int) [][]sized {
	return [][]sized{
		{{n: 2}, {n: 3}, {n: tile}, {n: tile + 1}, {n: 3 * tile}, {n: 4*tile + 2}},
		{axisOf(5, 1, 1), axisOf(tile, 2, 1), axisOf(7, tile/3+1, 1), axisOf(2, 2*tile+1, 1)},
		{axisOf(2, 1, 3), axisOf(3, 5, 7), axisOf(2, tile+1, 2), axisOf(1, 2*tile+3, 2)},
		{
			segmentsOf(0, 1, 1),
			segmentsOf(slices.Repeat([]int{2, 1, 0, 7}, tile/4+1)...),
			segmentsOf(3, tile+1, 2),
			segmentsOf(0, tile+2, 1, 5, 4*tile+1, tile, 0, 2*tile+1, 2, 1, 1, 3, 2*tile, tile-1),
		},
	}
}

func workNamed(name string) workKind {
	return workKinds[slices.IndexFunc(workKinds, func(w workKind) bool { return w.name == name })]
}

func (w workKind) agreeOn(t *testing.T, do func(*job.Job) error, layouts ...sized) {
	t.Helper()
	for _, s := range layouts {
		agree(t, do, func() *job.Job { return w.job(s.n, s.layout, 0) })
	}
}

func topKOf(column columnKind) workKind {
	return workKind{op: job.OpTopK, columns: []columnKind{column}, valueBits: 32}
}

// agreeOnTopK goes from the least k to the greatest, across the end of selection.
func agreeOnTopK(t *testing.T, do func(*job.Job) error, column columnKind) {
	t.Helper()
	for _, s := range []sized{{n: 1001}, axisOf(3, 115, 1), axisOf(2, 67, 3), axisOf(9, 16, 1)} {
		length := cmp.Or(s.layout.Length, s.n)
		for _, k := range []int{1, 3, length / 16, length/16 + 1, length} {
			agree(t, do, func() *job.Job { return topKOf(column).job(s.n, s.layout, k) })
		}
	}
}
