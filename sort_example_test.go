package lanesort_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/lanesort/lanesort"
)

func ExampleSort() {
	readings := []float64{3, math.NaN(), -1.5, 2}
	lanesort.Sort(readings)
	fmt.Println(readings)

	words := []string{"pear", "fig", "peach"}
	lanesort.Sort(words)
	fmt.Println(words)
	// Output:
	// [NaN -1.5 2 3]
	// [fig peach pear]
}

func ExampleSortBy() {
	type planet struct {
		name  string
		moons int
	}
	planets := []planet{{"Mars", 2}, {"Venus", 0}, {"Earth", 1}, {"Mercury", 0}}
	lanesort.SortBy(planets, func(p *planet) int { return p.moons })
	fmt.Println(planets)
	// Output: [{Venus 0} {Mercury 0} {Earth 1} {Mars 2}]
}

func ExampleSortFunc() {
	words := []string{"go", "Fig", "GO", "ant"}
	lanesort.SortFunc(words, func(a, b string) int {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	})
	fmt.Println(words)
	// Output: [ant Fig go GO]
}

func ExampleParallelSortFunc() {
	type version struct{ major, minor int }
	versions := []version{{2, 0}, {1, 10}, {1, 9}}
	lanesort.ParallelSortFunc(versions, func(a, b *version) int {
		return cmp.Or(cmp.Compare(a.major, b.major), cmp.Compare(a.minor, b.minor))
	})
	fmt.Println(versions)
	// Output: [{1 9} {1 10} {2 0}]
}

func ExampleSorted() {
	stock := map[string]int{"pear": 4, "fig": 0, "apple": 9}
	fmt.Println(lanesort.Sorted(maps.Keys(stock)))
	// Output: [apple fig pear]
}

func ExampleSortBytes() {
	lines := bytes.Fields([]byte("pear fig peach"))
	lanesort.SortBytes(lines)
	fmt.Printf("%s\n", lines)
	// Output: [fig peach pear]
}

func ExampleByBytes() {
	type host struct {
		name    string
		address [4]byte
	}
	hosts := []host{{"db", [4]byte{192, 0, 2, 10}}, {"web", [4]byte{192, 0, 2, 9}}}
	lanesort.ByBytes(func(h *host) []byte { return h.address[:] }).Sort(hosts)
	fmt.Println(hosts)
	// Output: [{web [192 0 2 9]} {db [192 0 2 10]}]
}

// Folders first, and then by name.
func ExampleByBool() {
	type entry struct {
		name   string
		folder bool
	}
	entries := []entry{{"go.mod", false}, {"docs", true}, {"LICENSE", false}, {"cmd", true}}
	folders := lanesort.ByBool(func(e *entry) bool { return e.folder }).Desc()
	folders.Then(lanesort.By(func(e *entry) string { return e.name })).Sort(entries)
	fmt.Println(entries)
	// Output: [{cmd true} {docs true} {LICENSE false} {go.mod false}]
}
