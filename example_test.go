package lanesort_test

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"log"
	"math"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/simt"
)

// The examples share a Sorter, as a program should. One from gpu.Auto would
// give the same results.
var (
	ctx    = context.Background()
	sorter = cpu.New(cpu.Config{})
)

func ExampleKeys() {
	readings := []float64{2.5, math.NaN(), -1, 7}
	if err := lanesort.Keys(ctx, sorter, readings, lanesort.NaNLast()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(readings)
	// Output: [-1 2.5 7 NaN]
}

// Sorting by Morton code puts points that are near in space near in memory,
// which is how a bounding volume hierarchy starts.
func ExamplePairs_mortonCodes() {
	type point struct{ x, y, z uint32 } // on a grid of 1024 cells a side
	points := []point{{900, 900, 900}, {1, 0, 0}, {512, 0, 0}, {901, 900, 900}, {0, 0, 0}, {0, 1, 0}}

	codes := make([]uint32, len(points))
	for i, p := range points {
		for bit := range 10 {
			codes[i] |= (p.x>>bit&1 | p.y>>bit&1<<1 | p.z>>bit&1<<2) << (3 * bit)
		}
	}
	if err := lanesort.Pairs(ctx, sorter, codes, points, lanesort.Bits(0, 30)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(points)
	// Output: [{0 0 0} {1 0 0} {0 1 0} {512 0 0} {900 900 900} {901 900 900}]
}

func ExamplePerm() {
	scores := []int{70, 95, 70, 80}
	perm := make([]int, len(scores))
	if err := lanesort.Perm(ctx, sorter, scores, perm, lanesort.Descending()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(perm)
	// Output: [1 3 0 2]
}

// A language model samples each next token from the 50 likeliest.
func ExampleTopK_logits() {
	const rows, vocabulary, k = 3, 128256, 50
	logits := make([]float32, rows*vocabulary)
	for i := range logits {
		row, token := i/vocabulary, i%vocabulary
		logits[i] = -float32(math.Abs(float64(token - 1000*(row+1)))) // a peak in each row
	}

	tokens := make([]int32, rows*k)
	err := lanesort.TopK(ctx, sorter, logits, k, tokens, lanesort.Descending(), lanesort.Axis([]int{rows, vocabulary}, 1))
	if err != nil {
		log.Fatal(err)
	}
	for row := range rows {
		fmt.Println(tokens[row*k:][:5])
	}
	// Output:
	// [1000 999 1001 998 1002]
	// [2000 1999 2001 1998 2002]
	// [3000 2999 3001 2998 3002]
}

// SELECT name ... ORDER BY country, revenue DESC NULLS LAST, founded
func ExamplePermBy_orderBy() {
	name := []string{"Acme", "Borea", "Cobalt", "Dune", "Ember"}
	country := []string{"US", "NO", "US", "US", "NO"}
	revenue := []float64{4.5, 0, 9, 4.5, 1.2}
	hasRevenue := []bool{true, false, true, true, true}
	founded := []int16{1999, 2021, 2005, 1987, 2010}

	perm := make([]int32, len(name))
	err := lanesort.PermBy(ctx, sorter, []lanesort.Column{
		lanesort.Col(country),
		lanesort.Col(revenue).Desc().NullsLast(hasRevenue),
		lanesort.Col(founded),
	}, perm)
	if err != nil {
		log.Fatal(err)
	}
	sorted := make([]string, len(name))
	if err := lanesort.Gather(sorted, name, perm); err != nil {
		log.Fatal(err)
	}
	fmt.Println(sorted)
	// Output: [Ember Borea Cobalt Dune Acme]
}

func ExampleRecords() {
	type ticket struct {
		title    string
		priority int
		opened   time.Time
	}
	day := func(d int) time.Time { return time.Date(2026, time.March, d, 0, 0, 0, 0, time.UTC) }
	tickets := []ticket{{"typo", 1, day(2)}, {"outage", 9, day(5)}, {"slow query", 1, day(1)}}

	urgent := lanesort.By(func(t *ticket) int { return t.priority }).Desc()
	oldest := lanesort.ByTime(func(t *ticket) time.Time { return t.opened })
	if err := lanesort.Records(ctx, sorter, tickets, urgent.Then(oldest)); err != nil {
		log.Fatal(err)
	}
	for _, t := range tickets {
		fmt.Println(t.title)
	}
	// Output:
	// outage
	// slow query
	// typo
}

// A hash join first partitions each table by the top bits of its hashed key, so
// that equal keys meet in pieces that fit a cache.
func ExampleMultisplitPairs_hashPartitioning() {
	customers := []uint64{7, 12, 3, 7, 25, 12, 8}
	hashes, rows := make([]uint64, len(customers)), make([]int32, len(customers))
	for row, customer := range customers {
		hashes[row], rows[row] = customer*0x9E3779B97F4A7C15, int32(row)
	}

	offsets, err := lanesort.MultisplitPairs(ctx, sorter, hashes, rows, lanesort.BitField[uint64](62, 64))
	if err != nil {
		log.Fatal(err)
	}
	for p := range len(offsets) - 1 {
		fmt.Println("partition", p, "has rows", rows[offsets[p]:offsets[p+1]])
	}
	// Output:
	// partition 0 has rows []
	// partition 1 has rows [0 1 3 4 5]
	// partition 2 has rows []
	// partition 3 has rows [2 6]
}

func ExampleSplitters() {
	milliseconds := []float32{250, 3, 10, 42, 9.5, 100}
	offsets, err := lanesort.Multisplit(ctx, sorter, milliseconds, lanesort.Splitters([]float32{10, 100}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(milliseconds, offsets)
	// Output: [3 9.5 10 42 250 100] [0 2 4 6]
}

// Each vertex's neighbours, in a graph stored as compressed sparse rows.
func ExampleSegments() {
	starts := []int32{0, 3, 3, 5}
	neighbours := []uint32{2, 0, 1, 1, 0}
	if err := lanesort.Keys(ctx, sorter, neighbours, lanesort.Segments(starts)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(neighbours)
	// Output: [0 1 2 0 1]
}

// The median of each pixel, over three frames of four pixels.
func ExampleAxis() {
	frames := []uint16{
		10, 200, 31, 40,
		255, 20, 30, 42,
		11, 21, 32, 0,
	}
	if err := lanesort.Keys(ctx, sorter, frames, lanesort.Axis([]int{3, 4}, 0)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(frames[4:8])
	// Output: [11 21 31 40]
}

func ExampleGatherAxis() {
	scores, shape := []int{1, 2, 3, 60, 50, 40}, []int{2, 3}
	top, best := make([]int32, 2), make([]int, 2)
	if err := lanesort.TopK(ctx, sorter, scores, 1, top, lanesort.Axis(shape, 1), lanesort.Descending()); err != nil {
		log.Fatal(err)
	}
	if err := lanesort.GatherAxis(best, scores, top, shape, 1); err != nil {
		log.Fatal(err)
	}
	fmt.Println(top, best)
	// Output: [2 0] [3 60]
}

func ExampleOrder_Sort() {
	type city struct {
		country, name string
	}
	cities := []city{{"NO", "Oslo"}, {"BR", "Recife"}, {"NO", "Bergen"}}
	byCountry := lanesort.By(func(c *city) string { return c.country })
	byCountry.Then(lanesort.By(func(c *city) string { return c.name })).Sort(cities)
	fmt.Println(cities)
	// Output: [{BR Recife} {NO Bergen} {NO Oslo}]
}

func ExampleFloat16() {
	halves := []uint16{0x4000, 0xC000, 0x3C00} // 2, -2 and 1
	if err := lanesort.Keys(ctx, sorter, halves, lanesort.Float16()); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%X\n", halves)
	// Output: [C000 3C00 4000]
}

func ExampleBFloat16() {
	var logits []uint16
	for _, logit := range []float32{-2, 0.5, 2, -7} {
		logits = append(logits, uint16(math.Float32bits(logit)>>16))
	}
	top := make([]int32, 2)
	if err := lanesort.TopK(ctx, sorter, logits, 2, top, lanesort.BFloat16(), lanesort.Descending()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(top)
	// Output: [2 1]
}

// This is PyTorch's descending order, in which a NaN is the greatest.
func ExampleNaNFirst() {
	losses := []float64{0.3, math.NaN(), 1.2}
	if err := lanesort.Keys(ctx, sorter, losses, lanesort.Descending(), lanesort.NaNFirst()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(losses)
	// Output: [NaN 1.2 0.3]
}

// The two best hits of each query. The second query has only one.
func ExampleTopK_segments() {
	scores, starts := []float32{0.1, 0.9, 0.5, 0.7, 0.2, 0.8, 0.3}, []int{0, 3, 4, 7}
	top := make([]int, 2+1+2)
	if err := lanesort.TopK(ctx, sorter, scores, 2, top, lanesort.Segments(starts), lanesort.Descending()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(top)
	// Output: [1 2 3 5 6]
}

// SELECT ... ORDER BY points DESC, name LIMIT 3
func ExampleTopKBy() {
	name := []string{"Eik", "Ask", "Lind", "Bjork", "Hassel"}
	points := []int32{12, 30, 12, 12, 7}
	top := make([]int32, 3)
	if err := lanesort.TopKBy(ctx, sorter, []lanesort.Column{lanesort.Col(points).Desc(), lanesort.Col(name)}, 3, top); err != nil {
		log.Fatal(err)
	}
	for _, row := range top {
		fmt.Println(points[row], name[row])
	}
	// Output:
	// 30 Ask
	// 12 Bjork
	// 12 Eik
}

func ExampleColFixed() {
	uuids, err := hex.DecodeString("" +
		"f47ac10b58cc4372a5670e02b2c3d479" +
		"1b4e28ba2fa141d2883f0016d3cca427" +
		"9c5b94b135ad49bbb1188e8fc24abf80")
	if err != nil {
		log.Fatal(err)
	}
	perm := make([]int, 3)
	if err := lanesort.PermBy(ctx, sorter, []lanesort.Column{lanesort.ColFixed(uuids, 16)}, perm); err != nil {
		log.Fatal(err)
	}
	fmt.Println(perm)
	// Output: [1 2 0]
}

func ExampleColBytes() {
	offsets, data := []int32{0, 4, 7, 7, 12}, []byte("pearfigapple") // row 2 is null
	fruit := lanesort.ColBytes(offsets, data).NullsLast([]bool{true, true, false, true})
	perm := make([]int, 4)
	if err := lanesort.PermBy(ctx, sorter, []lanesort.Column{fruit}, perm); err != nil {
		log.Fatal(err)
	}
	fmt.Println(perm)
	// Output: [3 1 0 2]
}

// By the layer in the low byte of the flags, and then by a half-precision depth, far to near.
func ExampleColumn_With() {
	flags := []uint32{0xA01, 0xB00, 0xC01}
	depth := []uint16{0xC000, 0x3C00, 0x4000} // -2, 1 and 2
	perm := make([]int, 3)
	err := lanesort.PermBy(ctx, sorter, []lanesort.Column{
		lanesort.Col(flags).With(lanesort.Bits(0, 8)),
		lanesort.Col(depth).With(lanesort.Float16(), lanesort.Descending()),
	}, perm)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(perm)
	// Output: [1 2 0]
}

// Fractions have no key of a fixed width, but two of them compare exactly.
func ExampleSortWith() {
	type fraction struct{ numerator, denominator int32 }
	byValue := lanesort.Comparator[fraction]{
		Compare: func(a, b *fraction) int {
			return cmp.Compare(a.numerator*b.denominator, b.numerator*a.denominator)
		},
		WGSL: `
			struct Element { numerator: i32, denominator: i32 }
			fn less(a: Element, b: Element) -> bool {
				return a.numerator * b.denominator < b.numerator * a.denominator;
			}`,
	}
	device, err := simt.New(simt.Config{}) // or one from package gpu or cpu
	if err != nil {
		log.Fatal(err)
	}
	fractions := []fraction{{2, 3}, {2, 4}, {-1, 5}, {1, 2}}
	if err := errors.Join(lanesort.SortWith(ctx, device, fractions, byValue), device.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(fractions)
	// Output: [{-1 5} {2 4} {1 2} {2 3}]
}
