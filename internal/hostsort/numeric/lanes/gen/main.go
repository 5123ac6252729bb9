// Command gen writes package lanes' assembly. It is a module of its own so
// that importers of lanesort do not depend on avo.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
)

// maxNetwork is lanes.MaxNetwork.
const maxNetwork = 256

func main() {
	build.ConstraintExpr("!purego")
	t := newTables()
	for _, x := range []isa{avx2, avx512} {
		for size := 2 * x.lanes(32); size <= maxNetwork; size *= 2 {
			network(x, t, size)
		}
		for _, width := range []int{32, 64} {
			bounds(x, width)
			run(x, width)
			proxies(x, t, width)
			partition(x, t, width)
			partition(x, t, width, 32)
			partition(x, t, width, 64)
		}
	}
	for _, width := range []int{32, 64} {
		floatRanks(width)
		cells(width)
	}
	build.Generate()
}

// function starts a routine whose pointer arguments do not escape.
func function(x isa, name, signature string) {
	build.TEXT(fmt.Sprint(name, x.name), 0, signature)
	build.Pragma("noescape")
}
