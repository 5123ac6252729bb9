package extsort_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lanesort/lanesort/extsort"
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
					ctx := b.Context()
					for b.Loop() {
						s := open(b, extsort.Config{Memory: mib << 20})
						for i := range n {
							if err := s.Add(ctx, keys[ends[i]:ends[i+1]], value); err != nil {
								b.Fatal(err)
							}
						}
						for _, err := range s.All(ctx) {
							if err != nil {
								b.Fatal(err)
							}
						}
						if err := s.Close(); err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/record")
				})
			}
		})
	}
}
