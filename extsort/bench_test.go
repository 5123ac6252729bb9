package extsort_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lanesort/lanesort/extsort"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// BenchmarkSort adds and reads records with values of 90 bytes: in one batch,
// and at about ten and a hundred times the budget.
func BenchmarkSort(b *testing.B) {
	const n = 2_000_000
	value := make([]byte, 90)
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 2))
			var keys []byte
			ends := make([]int, n+1)
			for i := range n {
				keys = shape.key(keys, r, i, n)
				ends[i+1] = len(keys)
			}
			for _, mib := range []int64{2048, 24, 2} {
				b.Run(fmt.Sprint(mib, "MiB"), func(b *testing.B) {
					for b.Loop() {
						sortAll(b, mib<<20, n, func(i int) (_, _ []byte) { return keys[ends[i]:ends[i+1]], value })
					}
					reportPerRecord(b, n)
				})
			}
		})
	}
}

// BenchmarkScale sorts records of 100 bytes with 10-byte keys in 128 MiB. The
// larger size needs 10 GB in the temporary directory.
func BenchmarkScale(b *testing.B) {
	for _, n := range []int{1e7, 1e8} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			if testing.Short() && n > 1e7 {
				b.Skip("it fills 10 GB")
			}
			var record [100]byte
			for b.Loop() {
				sortAll(b, 128<<20, n, func(i int) (key, value []byte) {
					binary.BigEndian.PutUint64(record[:], sorttest.Mix(uint64(i)))
					return record[:10], record[10:]
				})
			}
			reportPerRecord(b, n)
		})
	}
}

func sortAll(b *testing.B, memory int64, n int, record func(i int) (key, value []byte)) {
	ctx, s := b.Context(), open(b, extsort.Config{Memory: memory})
	for i := range n {
		key, value := record(i)
		if err := s.Add(ctx, key, value); err != nil {
			b.Fatal(err)
		}
	}
	for _, err := range s.All(ctx) {
		if n--; err != nil {
			b.Fatal(err)
		}
	}
	if err := s.Close(); err != nil || n != 0 {
		b.Fatalf("%d records are missing: %v", n, err)
	}
}

func reportPerRecord(b *testing.B, n int) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(n), "ns/record")
}
