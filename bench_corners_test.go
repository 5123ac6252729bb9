package lanesort_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// The benchmarks here set calls beside the plain code that they replace, on one
// worker, and on the inputs that suit them least.

func oneWorker(b *testing.B) lanesort.Sorter {
	useOneThread(b)
	s := cpu.New(cpu.Config{Workers: 1})
	b.Cleanup(func() { must(b, s.Close()) })
	return s
}

func generated[K any](n int, key func(i int) K) []K {
	keys := make([]K, n)
	for i := range keys {
		keys[i] = key(i)
	}
	return keys
}

// topVersusPerm races for the k greatest of each row. Each contender leaves them in x.
func topVersusPerm[K cmp.Ordered](b *testing.B, name string, keys []K, rows, k int) {
	b.Run(fmt.Sprintf("%s/k=%d", name, k), func(b *testing.B) {
		s, length := oneWorker(b), len(keys)/rows
		top, perm := make([]int, rows*k), make([]int, len(keys))
		opts := []lanesort.Option{lanesort.Descending(), lanesort.Axis([]int{rows, length}, 1)}
		versus(b, make([]struct{}, len(keys)), len(keys), identical,
			contender[struct{}]{"TopK", func([]struct{}) { must(b, lanesort.TopK(ctx, s, keys, k, top, opts...)) }},
			contender[struct{}]{"Perm", func([]struct{}) { must(b, lanesort.Perm(ctx, s, keys, perm, opts...)) }})
		for row := range rows {
			if !slices.Equal(top[row*k:][:k], perm[row*length:][:k]) {
				b.Fatal("TopK and Perm disagree")
			}
		}
	})
}

func BenchmarkTopK(b *testing.B) {
	const n = 1_000_000
	rising := generated(n, func(i int) int64 { return int64(i) })
	for _, k := range []int{10, 1e4, 1e5, 3e5, 5e5} {
		topVersusPerm(b, "rising", rising, 1, k)
		topVersusPerm(b, "uniform", sorttest.Keys[int64](sorttest.Uniform, n, 1), 1, k)
	}
	topVersusPerm(b, "rising with zeros", generated(n, func(i int) int64 { return int64(i * min(i%100, 1)) }), 1, 100)
	topVersusPerm(b, "constant", make([]int64, n), 1, 100)
	topVersusPerm(b, "floats", sorttest.Keys[float64](sorttest.Gaps.With(0), n, 1), 1, 10)
	topVersusPerm(b, "floats with NaNs", sorttest.Keys[float64](sorttest.Gaps.With(0.01), n, 1), 1, 10)
	topVersusPerm(b, "ISO times", generated(n/2, func(i int) string { return time.Unix(int64(i), 0).UTC().Format(time.RFC3339) }), 1, 10)
	for _, length := range []int{10, 100, 200, 1000, 125_000} {
		topVersusPerm(b, fmt.Sprint("rows of ", length), sorttest.Keys[float32](sorttest.Normal, n, 1), n/length, 5)
		topVersusPerm(b, fmt.Sprint("rising rows of ", length), rising, n/length, 5)
	}
}

func segmentsVersusLoop[K cmp.Ordered](b *testing.B, name string, convert func(uint64) K) {
	const n = 1_000_000
	for _, lengths := range [][2]int{{2, 2}, {3, 3}, {4, 4}, {2, 4}, {6, 6}, {8, 8}, {1, 12}, {12, 12}} {
		b.Run(fmt.Sprintf("%s/%dto%d", name, lengths[0], lengths[1]), func(b *testing.B) {
			s, offsets := oneWorker(b), []int{0}
			for end := 0; end < n; offsets = append(offsets, end) {
				end = min(n, end+lengths[0]+rand.IntN(lengths[1]-lengths[0]+1))
			}
			versus(b, benchInput(n, sorttest.Uniform, convert), n, identical,
				contender[K]{"Keys", func(x []K) { must(b, lanesort.Keys(ctx, s, x, lanesort.Segments(offsets))) }},
				contender[K]{"loop", func(x []K) {
					for i, end := range offsets[1:] {
						slices.Sort(x[offsets[i]:end])
					}
				}})
		})
	}
}

func BenchmarkTinySegments(b *testing.B) {
	segmentsVersusLoop(b, "uint32", asUint32)
	segmentsVersusLoop(b, "uint64", asUint64)
	segmentsVersusLoop(b, "float64", asFloat64)
	segmentsVersusLoop(b, "string", asString)
	segmentsVersusLoop(b, "URL", func(bits uint64) string { return "https://example.com/" + asString(bits) })
}

func BenchmarkSortByName(b *testing.B) {
	const n = 500_000
	for _, d := range []sorttest.Distribution{sorttest.Sorted, sorttest.Reversed, sorttest.Appended, sorttest.Uniform} {
		b.Run(string(d), func(b *testing.B) {
			useOneThread(b)
			versus(b, benchInput(n, d, asUser), n, func(a, b user) bool { return a.name == b.name },
				contender[user]{"SortBy", func(x []user) { lanesort.SortBy(x, func(u *user) string { return u.name }) }},
				contender[user]{"slices.SortFunc", func(x []user) { slices.SortFunc(x, func(a, b user) int { return strings.Compare(a.name, b.name) }) }})
		})
	}
}

// BenchmarkPeriodicStrings sorts long strings that repeat a few bytes, or one another.
func BenchmarkPeriodicStrings(b *testing.B) {
	text := strings.Repeat("abc", 2000)
	for _, kind := range []struct {
		name string
		draw func(i int) string
	}{
		{"suffixes", func(i int) string { return text[i%3000:] }},
		{"shuffled suffixes", func(int) string { return text[rand.IntN(3000):] }},
		{"lengths", func(int) string { return strings.Clone(text[:rand.IntN(1000)]) }},
		{"shared", func(i int) string { return text[i%3:][:1000] }},
		{"cloned", func(i int) string { return strings.Clone(text[i%3:][:1000]) }},
		{"late digit", func(i int) string { return text[:1000] + strconv.Itoa(i%7) }},
	} {
		for _, n := range []int{100, 1000, 20_000} {
			b.Run(fmt.Sprintf("%s/%d", kind.name, n), func(b *testing.B) {
				versusSlicesSort(b, generated(max(n, 2000), kind.draw), n)
			})
		}
	}
}

func BenchmarkFewRecords(b *testing.B) {
	by := lanesort.By(func(u *user) uint64 { return u.id >> 62 }).Then(lanesort.By(func(u *user) string { return u.name }))
	peer := contender[user]{"slices.SortFunc", func(x []user) {
		slices.SortFunc(x, func(a, b user) int { return cmp.Or(cmp.Compare(a.id>>62, b.id>>62), strings.Compare(a.name, b.name)) })
	}}
	same := func(a, b user) bool { return a.id == b.id }
	for _, n := range []int{2, 4, 16, 64, 128, 129, 256, 1000} {
		b.Run(fmt.Sprint("Records/", n), func(b *testing.B) {
			s := oneWorker(b)
			versus(b, benchInput(n, sorttest.Uniform, asUser), n, same, contender[user]{"ours", func(x []user) {
				if err := lanesort.Records(ctx, s, x, by); err != nil {
					b.Fatal(err)
				}
			}}, peer)
		})
		b.Run(fmt.Sprint("Sort/", n), func(b *testing.B) {
			useOneThread(b)
			versus(b, benchInput(n, sorttest.Uniform, asUser), n, same, contender[user]{"ours", by.Sort}, peer)
		})
	}
}

func versusBackground[E comparable](b *testing.B, name string, input []E, call func(ctx context.Context, s lanesort.Sorter, x []E) error) {
	b.Run(name, func(b *testing.B) {
		s := oneWorker(b)
		versus(b, input, len(input), identical,
			contender[E]{"cancellable", func(x []E) { must(b, call(b.Context(), s, x)) }},
			contender[E]{"Background", func(x []E) { must(b, call(context.Background(), s, x)) }})
	})
}

func BenchmarkCancellableContext(b *testing.B) {
	const n = 5_000_000
	values := make([]string, n)
	by := lanesort.By(func(r *record64) uint64 { return r.key })
	for _, d := range []sorttest.Distribution{sorttest.Uniform, sorttest.Appended} {
		keys := benchInput(n, d, asUint64)
		versusBackground(b, "Keys/"+string(d), keys, func(ctx context.Context, s lanesort.Sorter, x []uint64) error { return lanesort.Keys(ctx, s, x) })
		versusBackground(b, "wide values/"+string(d), keys, func(ctx context.Context, s lanesort.Sorter, x []uint64) error {
			return lanesort.Pairs(ctx, s, x, values)
		})
		versusBackground(b, "strings/"+string(d), benchInput(n/5, d, asString), func(ctx context.Context, s lanesort.Sorter, x []string) error { return lanesort.Keys(ctx, s, x) })
		versusBackground(b, "Records/"+string(d), benchInput(n/5, d, asRecord64), func(ctx context.Context, s lanesort.Sorter, x []record64) error {
			return lanesort.Records(ctx, s, x, by)
		})
	}
}
