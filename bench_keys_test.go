package lanesort_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// The benchmarks here are of keys that are no Go numbers or strings, on one worker.

// race is versus for contenders that keep their own input and results, of so many keys.
func race(b *testing.B, keys int, name string, ours func(), peerName string, peer func()) {
	versus(b, make([]struct{}, keys), keys, identical,
		contender[struct{}]{name, func([]struct{}) { ours() }}, contender[struct{}]{peerName, func([]struct{}) { peer() }})
}

// onRows returns the call of that name on each n of input. It leaves keys in x, or indices.
func onRows[K cmp.Ordered](b *testing.B, call string, input, x []K, indices []uint32, n int, format lanesort.Option) func() {
	s := oneWorker(b)
	return func() {
		for at := 0; at < len(input); at += n {
			keys, moved, values := input[at:][:n], x[at:][:n], indices[at:][:n]
			switch call {
			case "Keys":
				copy(moved, keys)
				must(b, lanesort.Keys(ctx, s, moved, format))
			case "Pairs":
				copy(moved, keys)
				must(b, lanesort.Pairs(ctx, s, moved, values, format))
			case "Perm":
				must(b, lanesort.Perm(ctx, s, keys, values, format))
			case "TopK":
				must(b, lanesort.TopK(ctx, s, keys, 50, values[:50], format, lanesort.Descending()))
			}
		}
	}
}

// BenchmarkHalves compares half floats with the float32 that they were rounded from.
func BenchmarkHalves(b *testing.B) {
	for _, format := range []struct {
		name   string
		option lanesort.Option
		narrow func(float32) uint16
		widen  func(uint16) float32
	}{
		{"Float16", lanesort.Float16(), func(f float32) uint16 { return float16.Fromfloat32(f).Bits() }, func(h uint16) float32 { return float16.Frombits(h).Float32() }},
		{"BFloat16", lanesort.BFloat16(), func(f float32) uint16 { return uint16(math.Float32bits(f) >> 16) }, func(h uint16) float32 { return math.Float32frombits(uint32(h) << 16) }},
	} {
		for _, call := range []string{"Keys", "Pairs", "Perm", "TopK"} {
			for _, n := range []int{100, 1e3, 1e4, 1e5, 1e6, 1e7} {
				b.Run(fmt.Sprintf("%s/%s/%d", format.name, call, n), func(b *testing.B) {
					r, total := rand.New(rand.NewPCG(1, 2)), max(n, 1e5)
					floats := generated(total, func(int) float32 { return float32(r.NormFloat64()) })
					halves := generated(total, func(i int) uint16 { return format.narrow(floats[i]) })
					got, indices := make([]uint16, total), make([]uint32, total)
					race(b, total, "half", onRows(b, call, halves, got, indices, n, format.option),
						"float32", onRows(b, call, floats, make([]float32, total), make([]uint32, total), n, lanesort.Option{}))

					want, wantIndices := make([]float32, n), make([]uint32, n)
					onRows(b, call, generated(n, func(i int) float32 { return format.widen(halves[i]) }), want, wantIndices, n, lanesort.Option{})()
					if !slices.Equal(indices[:n], wantIndices) || !slices.Equal(generated(n, func(i int) float32 { return format.widen(got[i]) }), want) {
						b.Fatal("the halves and their values disagree")
					}
				})
			}
		}
	}
}

type uuid = [16]byte

// uuids returns n of version 4, or of version 7 from one day in no order.
func uuids(n, version int) []uuid {
	r := rand.New(rand.NewPCG(1, 2))
	return generated(n, func(int) (id uuid) {
		high := r.Uint64()
		if version == 7 {
			high = (1_700_000_000_000+r.Uint64N(86_400_000))<<16 | high&0xFFFF
		}
		binary.BigEndian.PutUint64(id[:], high&^0xF000|uint64(version)<<12)
		binary.BigEndian.PutUint64(id[8:], r.Uint64()>>2|1<<63)
		return id
	})
}

// BenchmarkUUIDs compares each way to sort them with slices.SortFunc and bytes.Compare.
func BenchmarkUUIDs(b *testing.B) {
	const n = 1_000_000
	peer := contender[uuid]{"slices.SortFunc", func(x []uuid) {
		slices.SortFunc(x, func(a, b uuid) int { return bytes.Compare(a[:], b[:]) })
	}}
	for _, version := range []int{4, 7} {
		b.Run(fmt.Sprint("ColFixed/v", version), func(b *testing.B) {
			s, ids, perm := oneWorker(b), uuids(n, version), make([]uint32, n)
			cols := []lanesort.Column{lanesort.ColFixed(bytes.Join(generated(n, func(i int) []byte { return ids[i][:] }), nil), 16)}
			versus(b, ids, n, identical, contender[uuid]{"PermBy+Gather", func(x []uuid) {
				must(b, lanesort.PermBy(ctx, s, cols, perm))
				must(b, lanesort.Gather(x, ids, perm))
			}}, peer)
		})
		b.Run(fmt.Sprint("ByBytes/v", version), func(b *testing.B) {
			useOneThread(b)
			versus(b, uuids(n, version), n, identical, contender[uuid]{"Sort", lanesort.ByBytes(func(id *uuid) []byte { return id[:] }).Sort}, peer)
		})
		b.Run(fmt.Sprint("SortBytes/v", version), func(b *testing.B) {
			useOneThread(b)
			ids := uuids(n, version)
			versus(b, generated(n, func(i int) []byte { return ids[i][:] }), n, bytes.Equal,
				contender[[]byte]{"SortBytes", lanesort.SortBytes[[][]byte]},
				contender[[]byte]{"slices.SortFunc", func(x [][]byte) { slices.SortFunc(x, bytes.Compare) }})
		})
	}
}

const tableRows = 1_000_000

// A benchColumn is a Column, and the comparison of two of its rows.
type benchColumn struct {
	lanesort.Column
	compare func(i, j uint32) int
}

func arrowStrings(draw func(row int) string) benchColumn {
	var data []byte
	offsets := make([]int32, tableRows+1)
	for i := range tableRows {
		data = append(data, draw(i)...)
		offsets[i+1] = int32(len(data))
	}
	return benchColumn{lanesort.ColBytes(offsets, data), func(i, j uint32) int {
		return bytes.Compare(data[offsets[i]:offsets[i+1]], data[offsets[j]:offsets[j+1]])
	}}
}

func numberColumn[K lanesort.Number](keys []K) benchColumn {
	return benchColumn{lanesort.Col(keys), func(i, j uint32) int { return cmp.Compare(keys[i], keys[j]) }}
}

// eachTable runs bench on ORDER BY clauses over a million orders of a shop.
func eachTable(b *testing.B, bench func(b *testing.B, n int, cols []lanesort.Column, compare func(i, j uint32) int)) {
	const n = tableRows
	r := rand.New(rand.NewPCG(1, 2))
	vocabulary := generated(200_000, func(int) string { return madeUpWord(r) })
	skewed := func(values int) string { return vocabulary[int(math.Pow(float64(values+1), r.Float64()))-1] }
	columns := map[string]benchColumn{
		"status":  arrowStrings(func(int) string { return "ORDER_STATUS_" + skewed(4) }),
		"country": arrowStrings(func(int) string { return skewed(200) }),
		"city":    arrowStrings(func(int) string { return skewed(20_000) }),
		"surname": arrowStrings(func(int) string { return skewed(200_000) }),
		"clerk":   arrowStrings(func(int) string { return fmt.Sprintf("Clerk#%09d", r.IntN(100_000)) }),
		"day":     arrowStrings(func(i int) string { return fmt.Sprintf("2024-%02d-%02d", 1+i*12/n, 1+i*12*28/n%28) }),
		"email":   arrowStrings(func(int) string { return madeUpWord(r) + "." + skewed(200_000) + "@" + skewed(50) + ".example" }),
		"url": arrowStrings(func(int) string {
			return fmt.Sprintf("https://www.%s.example/products/%s/%s", skewed(100), skewed(1000), skewed(1000))
		}),
		"price": numberColumn(sorttest.Keys[float64](sorttest.Normal, n, 1)),
		"year":  numberColumn(generated(n, func(int) int32 { return 2000 + r.Int32N(25) })),
	}
	for _, clause := range []string{
		"status", "city", "url", "status,country,city", "country,price", "country,email", "surname,city", "clerk,price",
		"url,price", "email,year", "day,clerk", "year,url,price", "price,email",
	} {
		b.Run(clause, func(b *testing.B) {
			var cols []lanesort.Column
			var comparisons []func(i, j uint32) int
			for name := range strings.SplitSeq(clause, ",") {
				cols, comparisons = append(cols, columns[name].Column), append(comparisons, columns[name].compare)
			}
			bench(b, n, cols, func(i, j uint32) int {
				for _, compare := range comparisons {
					if order := compare(i, j); order != 0 {
						return order
					}
				}
				return cmp.Compare(i, j)
			})
		})
	}
}

// BenchmarkPermBy compares it with slices.SortFunc of the rows' indices.
func BenchmarkPermBy(b *testing.B) {
	eachTable(b, func(b *testing.B, n int, cols []lanesort.Column, compare func(i, j uint32) int) {
		s := oneWorker(b)
		versus(b, generated(n, func(i int) uint32 { return uint32(i) }), n, identical,
			contender[uint32]{"PermBy", func(perm []uint32) { must(b, lanesort.PermBy(ctx, s, cols, perm)) }},
			contender[uint32]{"slices.SortFunc", func(perm []uint32) { slices.SortFunc(perm, compare) }})
	})
}

// BenchmarkTopKBy compares it with one pass that keeps the best 100 rows in order.
func BenchmarkTopKBy(b *testing.B) {
	const k = 100
	eachTable(b, func(b *testing.B, n int, cols []lanesort.Column, compare func(i, j uint32) int) {
		s, top, best := oneWorker(b), make([]uint32, k), make([]uint32, 0, k+1)
		race(b, n, "TopKBy", func() { must(b, lanesort.TopKBy(ctx, s, cols, k, top)) }, "loop", func() {
			best = best[:0]
			for row := range uint32(n) {
				if len(best) < k || compare(row, best[k-1]) < 0 {
					at, _ := slices.BinarySearchFunc(best, row, compare)
					best = slices.Insert(best, at, row)[:min(len(best)+1, k)]
				}
			}
		})
		if !slices.Equal(top, best) {
			b.Fatal("TopKBy and the loop disagree")
		}
	})
}

// BenchmarkSortWith compares it on the CPU with the unstable slices.SortFunc, on structs of 16 bytes.
func BenchmarkSortWith(b *testing.B) {
	type pair struct{ key, value uint64 }
	by := lanesort.Comparator[pair]{Compare: func(a, b *pair) int { return cmp.Compare(a.key, b.key) }}
	for _, d := range []sorttest.Distribution{sorttest.Uniform, sorttest.Zipf, sorttest.Sorted} {
		b.Run(string(d), func(b *testing.B) {
			s := oneWorker(b)
			versus(b, benchInput(1e6, d, func(bits uint64) pair { return pair{bits, bits} }), 1e6, identical,
				contender[pair]{"SortWith", func(x []pair) { must(b, lanesort.SortWith(ctx, s, x, by)) }},
				contender[pair]{"slices.SortFunc", func(x []pair) { slices.SortFunc(x, func(a, b pair) int { return cmp.Compare(a.key, b.key) }) }})
		})
	}
}
