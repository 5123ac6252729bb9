package lanesort_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"runtime"
	"slices"
	"sort"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// A contender is one way to sort.
type contender[E any] struct {
	name string
	sort func(x []E)
}

// versus sorts input, n elements at a time, with ours and peer in turn, and
// checks that they agree. It reports each one's best time for an element, and
// how many times faster ours is.
func versus[E any](b *testing.B, input []E, n int, agree func(a, b E) bool, ours, peer contender[E]) {
	contenders := [2]contender[E]{ours, peer}
	outputs := [2][]E{slices.Clone(input), slices.Clone(input)}
	best := [2]time.Duration{math.MaxInt64, math.MaxInt64}
	runtime.GC() // of what made the input
	for b.Loop() {
		for i, c := range contenders {
			x := outputs[i]
			copy(x, input)
			start := time.Now()
			for ; len(x) > 0; x = x[n:] {
				c.sort(x[:n])
			}
			best[i] = min(best[i], time.Since(start))
		}
		if !slices.EqualFunc(outputs[0], outputs[1], agree) {
			b.Fatalf("%s and %s disagree", ours.name, peer.name)
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, c := range contenders {
		b.ReportMetric(float64(best[i])/float64(len(input)), c.name+"-ns/key")
	}
	b.ReportMetric(float64(best[1])/float64(best[0]), "speedup")
}

func identical[E comparable](a, b E) bool { return a == b }

func useOneThread(b *testing.B) {
	old := runtime.GOMAXPROCS(1)
	b.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

// benchInput returns inputs of n elements, end to end. Short ones are many, so
// that the processor cannot learn their branches.
func benchInput[E any](n int, d sorttest.Distribution, convert func(uint64) E) (input []E) {
	for seed := range uint64(max(1, 1<<15/n)) {
		for _, bits := range sorttest.Keys[uint64](d, n, seed) {
			input = append(input, convert(bits))
		}
	}
	return input
}

var benchShapes = []sorttest.Distribution{
	sorttest.Uniform, sorttest.Few.With(16), sorttest.Zipf, sorttest.Constant, sorttest.Sorted, sorttest.Reversed,
	sorttest.PipeOrgan, sorttest.Sawtooth, sorttest.Appended, sorttest.NearlySorted, sorttest.Outliers,
}

func asUint64(bits uint64) uint64   { return bits }
func asUint32(bits uint64) uint32   { return uint32(bits >> 32) }
func asFloat64(bits uint64) float64 { return float64(bits>>11)/(1<<52) - 1 }
func asFloat32(bits uint64) float32 { return float32(asFloat64(bits)) }
func asString(bits uint64) string   { return fmt.Sprintf("%016x", bits) }

func versusSlicesSort[E cmp.Ordered](b *testing.B, input []E, n int) {
	useOneThread(b)
	versus(b, input, n, identical, contender[E]{"Sort", lanesort.Sort[[]E]}, contender[E]{"slices", slices.Sort[[]E]})
}

func benchmarkSort[E cmp.Ordered](b *testing.B, convert func(uint64) E, sizes []int) {
	b.Run(fmt.Sprintf("%T", convert(0)), func(b *testing.B) {
		for _, s := range benchShapes {
			b.Run(string(s), func(b *testing.B) {
				for _, n := range sizes {
					b.Run(fmt.Sprint(n), func(b *testing.B) { versusSlicesSort(b, benchInput(n, s, convert), n) })
				}
			})
		}
	})
}

// BenchmarkSort compares Sort with slices.Sort on one thread, by type, shape and
// length. It has many rows: pick some, as in -bench 'Sort$/uint32//^1000000$'.
func BenchmarkSort(b *testing.B) {
	sizes := []int{2, 3, 5, 8, 12, 13, 20, 32, 50, 100, 256, 257, 1e3, 1e4, 1e5, 1e6}
	benchmarkSort(b, asUint32, sizes)
	benchmarkSort(b, asUint64, sizes)
	benchmarkSort(b, asFloat32, sizes)
	benchmarkSort(b, asFloat64, sizes)
	benchmarkSort(b, asString, sizes)
}

// madeUpWord returns two to five syllables, some far more common than others.
func madeUpWord(r *rand.Rand) string {
	const consonants, vowels = "tnsrhldcmfpgwybvk", "eaoiu"
	var word []byte
	for range 2 + r.IntN(4) {
		word = append(word, consonants[r.IntN(1+r.IntN(len(consonants)))], vowels[r.IntN(len(vowels))])
		if r.IntN(3) == 0 {
			word = append(word, consonants[r.IntN(1+r.IntN(len(consonants)))])
		}
	}
	return string(word)
}

// BenchmarkStrings compares Sort with slices.Sort on one thread.
func BenchmarkStrings(b *testing.B) {
	const n = 1e6
	r := rand.New(rand.NewPCG(1, 2))
	vocabulary := make([]string, 50_000)
	for i := range vocabulary {
		vocabulary[i] = madeUpWord(r)
	}
	common := func() string { return vocabulary[int(math.Pow(float64(len(vocabulary)), r.Float64()))-1] }
	for _, kind := range []struct {
		name string
		draw func() string
	}{
		{"words", func() string { return madeUpWord(r) }},
		{"text", func() string { return strings.Clone(common()) }},
		{"urls", func() string {
			return fmt.Sprintf("https://www.%s.example/%s/%s?id=%d", common(), common(), madeUpWord(r), r.IntN(n))
		}},
		{"longprefix", func() string { return strings.Repeat("/directory", 20) + madeUpWord(r) }},
	} {
		b.Run(kind.name, func(b *testing.B) {
			input := make([]string, n)
			for i := range input {
				input[i] = kind.draw()
			}
			versusSlicesSort(b, input, n)
		})
	}
}

// A wideRecord is a key and a payload that tells records apart.
type wideRecord[Payload any] struct {
	key     uint64
	payload Payload
}

type (
	record64  = wideRecord[[7]uint64]
	record144 = wideRecord[[17]uint64]
)

func asRecord64(bits uint64) record64   { return record64{bits, [7]uint64{6: bits}} }
func asRecord144(bits uint64) record144 { return record144{bits, [17]uint64{16: bits}} }

// BenchmarkSortBy compares SortBy with slices.SortFunc and sort.Slice on one thread.
func BenchmarkSortBy(b *testing.B) {
	b.Run("64bytes/1000000", func(b *testing.B) {
		useOneThread(b)
		versus(b, benchInput(1e6, sorttest.Uniform, asRecord64), 1e6, identical,
			contender[record64]{"SortBy", func(x []record64) {
				lanesort.SortBy(x, func(r *record64) uint64 { return r.key })
			}},
			contender[record64]{"slices.SortFunc", func(x []record64) {
				slices.SortFunc(x, func(a, b record64) int { return cmp.Compare(a.key, b.key) })
			}})
	})
	for _, n := range []int{16, 128, 1024, 16384} {
		b.Run(fmt.Sprint("144bytes/", n), func(b *testing.B) {
			useOneThread(b)
			versus(b, benchInput(n, sorttest.Uniform, asRecord144), n, identical,
				contender[record144]{"SortBy", func(x []record144) {
					lanesort.SortBy(x, func(r *record144) uint64 { return r.key })
				}},
				contender[record144]{"sort.Slice", func(x []record144) {
					sort.Slice(x, func(i, j int) bool { return x[i].key < x[j].key })
				}})
		})
	}
}

func versusSortFunc[E any](b *testing.B, name string, convert func(uint64) E, compare func(a, b E) int) {
	shapes := append(slices.Clone(benchShapes), sorttest.Few.With(2), sorttest.Few.With(1000), sorttest.Reversed.With(3), sorttest.Swapped, sorttest.Late.With(30))
	for _, d := range shapes {
		for _, n := range []int{8, 30, 100, 1e4, 3e5} {
			b.Run(fmt.Sprintf("%s/%s/%d", name, d, n), func(b *testing.B) {
				useOneThread(b)
				versus(b, benchInput(n, d, convert), n, func(a, b E) bool { return compare(a, b) == 0 },
					contender[E]{"SortFunc", func(x []E) { lanesort.SortFunc(x, compare) }},
					contender[E]{"slices.SortFunc", func(x []E) { slices.SortFunc(x, compare) }})
			})
		}
	}
}

// A user is a record with pointers.
type user struct {
	id   uint64
	name string
	tags []string
}

func asUser(bits uint64) user { return user{bits, asString(bits), nil} }

// BenchmarkSortFunc compares SortFunc with the unstable slices.SortFunc, by type,
// shape and length.
func BenchmarkSortFunc(b *testing.B) {
	versusSortFunc(b, "uint64", asUint64, cmp.Compare[uint64])
	versusSortFunc(b, "bytes", func(bits uint64) []byte { return []byte(asString(bits)) }, bytes.Compare)
	versusSortFunc(b, "Addr", func(bits uint64) netip.Addr {
		return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, asUint32(bits))))
	}, netip.Addr.Compare)
	versusSortFunc(b, "Time", func(bits uint64) time.Time { return time.Unix(0, int64(bits>>4)) }, time.Time.Compare)
	versusSortFunc(b, "userByID", asUser, func(a, b user) int { return cmp.Compare(a.id, b.id) })
	versusSortFunc(b, "userByName", asUser, func(a, b user) int { return strings.Compare(a.name, b.name) })
	versusSortFunc(b, "pointer", func(bits uint64) *user { return &user{id: bits} }, func(a, b *user) int { return cmp.Compare(a.id, b.id) })
}

// BenchmarkParallelSortFunc compares ParallelSortFunc with SortFunc.
func BenchmarkParallelSortFunc(b *testing.B) {
	versus(b, benchInput(1e6, sorttest.Uniform, asUint64), 1e6, identical,
		contender[uint64]{"ParallelSortFunc", func(x []uint64) {
			lanesort.ParallelSortFunc(x, func(a, b *uint64) int { return cmp.Compare(*a, *b) })
		}},
		contender[uint64]{"SortFunc", func(x []uint64) { lanesort.SortFunc(x, cmp.Compare) }})
}

func reusedSorter[K cmp.Ordered](b *testing.B, name string, workers int) contender[K] {
	s := cpu.New(cpu.Config{Workers: workers})
	b.Cleanup(func() { _ = s.Close() })
	return contender[K]{name, func(keys []K) {
		if err := lanesort.Keys(context.Background(), s, keys); err != nil {
			b.Fatal(err)
		}
	}}
}

func benchmarkCores[K cmp.Ordered](b *testing.B, convert func(uint64) K) {
	b.Run(fmt.Sprintf("%T", convert(0)), func(b *testing.B) {
		for _, s := range benchShapes {
			b.Run(string(s), func(b *testing.B) {
				for _, n := range []int{1e5, 3e5, 1e6, 1e7, 1e8} {
					b.Run(fmt.Sprint(n), func(b *testing.B) {
						versus(b, benchInput(n, s, convert), n, identical, reusedSorter[K](b, "all", 0), reusedSorter[K](b, "one", 1))
					})
				}
			})
		}
	})
}

// BenchmarkCores compares all cores with one. Rows of 10^8 keys take up to 4 GB.
func BenchmarkCores(b *testing.B) {
	benchmarkCores(b, asUint32)
	benchmarkCores(b, asUint64)
	benchmarkCores(b, asFloat32)
	b.Run("string", func(b *testing.B) {
		input := benchInput(4e6, sorttest.Uniform, asString)
		all := contender[string]{"all", lanesort.Sort[[]string]}
		versus(b, input, len(input), identical, all, contender[string]{"one", func(x []string) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			lanesort.Sort(x)
		}})
	})
}

// BenchmarkScratch reports what a new Sorter allocates, as a multiple of the
// keys' size, and then how often it allocates when it is reused.
func BenchmarkScratch(b *testing.B) {
	for _, n := range []int{256, 1e4, 1e6, 1e7} {
		for _, workers := range []int{1, 16} {
			b.Run(fmt.Sprintf("%d/workers=%d", n, workers), func(b *testing.B) {
				input := benchInput(n, sorttest.Uniform, asUint64)[:n]
				keys, s := slices.Clone(input), reusedSorter[uint64](b, "", workers)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				s.sort(keys)
				runtime.ReadMemStats(&after)
				b.ReportAllocs()
				for b.Loop() {
					copy(keys, input)
					s.sort(keys)
				}
				if slices.Sort(input); !slices.Equal(keys, input) {
					b.Fatal("the keys are not sorted")
				}
				b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(8*n), "copies")
			})
		}
	}
}
