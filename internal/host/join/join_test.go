package join

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/job"
)

// These sizes span several tasks, which the simulator is too slow to reach.
const (
	taskWords  = layout.BatchKeys
	joinLength = 2*taskWords + 777
)

func identity(n int) []uint32 {
	indices := make([]uint32, n)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}

func TestMergeIndices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, first := range map[string]func(row int) uint16{
		"few values":    func(int) uint16 { return uint16(random.IntN(50)) },
		"right first":   func(row int) uint16 { return uint16((joinLength - row) / 4) },
		"already apart": func(row int) uint16 { return uint16(row / 4) },
	} {
		major, minor := make([]uint16, joinLength), make([]uint8, joinLength)
		for row := range major {
			major[row], minor[row] = first(row), uint8(random.IntN(3))
		}
		compare := func(a, b uint32) int {
			return cmp.Or(cmp.Compare(major[a], major[b]), cmp.Compare(minor[b], minor[a]), cmp.Compare(a, b))
		}
		const middle = taskWords + 1001
		indices := identity(joinLength)
		slices.SortFunc(indices[:middle], compare)
		slices.SortFunc(indices[middle:], compare)
		r := Runs{
			Columns: []job.Key{{Words: job.Words{U16: major}}, {Words: job.Words{U8: minor}, Descending: true}},
			Indices: job.Words{U32: indices}, Middle: middle, End: joinLength,
		}
		got := make([]uint32, joinLength)
		moves := []Move{{job.Words{U32: got}, r.Indices}}
		if err := Merge(t.Context(), moves, r); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(got, slices.SortedFunc(slices.Values(indices), compare)) {
			t.Errorf("%s: the merge is not the stable order", name)
		}

		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := Merge(ctx, moves, r); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled merge gave %v", err)
		}
	}
}

func TestMergePairs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, values := range []int{1, 3, 1000, 1 << 16} {
		for _, middle := range []int{1, taskWords + 1001, joinLength - 1} {
			input := make([]uint16, joinLength)
			for row := range input {
				input[row] = uint16(random.IntN(values))
			}
			compare := func(a, b uint32) int { return cmp.Or(cmp.Compare(input[b], input[a]), cmp.Compare(a, b)) }
			keysOf := func(rows []uint32) (keys []uint16) {
				for _, row := range rows {
					keys = append(keys, input[row])
				}
				return keys
			}
			want := slices.SortedFunc(slices.Values(identity(joinLength)), compare)
			inRight := func(row uint32) bool { return int(row) >= middle }
			rows := slices.Concat(slices.DeleteFunc(slices.Clone(want), inRight),
				slices.DeleteFunc(slices.Clone(want), func(row uint32) bool { return !inRight(row) }))

			keys := job.Words{U16: keysOf(rows)}
			gotKeys, got := make([]uint16, joinLength), make([]uint32, joinLength)
			err := Merge(t.Context(),
				[]Move{{job.Words{U16: gotKeys}, keys}, {job.Words{U32: got}, job.Words{U32: rows}}},
				Runs{Columns: []job.Key{{Words: keys, Descending: true}}, Middle: middle, End: joinLength})
			if err != nil || !slices.Equal(got, want) || !slices.Equal(gotKeys, keysOf(want)) {
				t.Errorf("%d values, %d on the left: the merge is not the stable order (error %v)", values, middle, err)
			}
		}
	}
}

func TestJoinBuckets(t *testing.T) {
	// Buckets are empty in the left half, in the right, in both, and longer than a task.
	left := []int{0, 0, 10, 10, taskWords + 20, taskWords + 25, taskWords + 25}
	right := []int{0, 5, 5, 5, 900, taskWords + 752, taskWords + 752}
	src, got := identity(joinLength), make([]uint32, joinLength)
	var want []uint32
	wantOffsets := []int{0}
	for b := range len(left) - 1 {
		want = slices.Concat(want, src[left[b]:left[b+1]], src[taskWords+25:][right[b]:right[b+1]])
		wantOffsets = append(wantOffsets, len(want))
	}
	offsets := make([]int, len(left))
	err := Buckets(t.Context(), []Move{{job.Words{U32: got}, job.Words{U32: src}}}, offsets, left, right)
	if err != nil || !slices.Equal(got, want) || !slices.Equal(offsets, wantOffsets) {
		t.Errorf("error %v, offsets %v, and the words match: %v", err, offsets, slices.Equal(got, want))
	}
}

func BenchmarkMerge(b *testing.B) {
	const n = 1 << 22
	keys, merged := make([]uint32, n), make([]uint32, n)
	for i := range keys {
		keys[i] = rand.Uint32()
	}
	slices.Sort(keys[:n/2])
	slices.Sort(keys[n/2:])
	r := Runs{Columns: []job.Key{{Words: job.Words{U32: keys}}}, Middle: n / 2, End: n}
	for b.Loop() {
		if err := Merge(b.Context(), []Move{{job.Words{U32: merged}, r.Columns[0].Words}}, r); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/key")
}
