package simt_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/simt"
)

// Sort on an 8-lane Intel GPU that stalls workgroups, with tiles small enough
// that a thousand keys span many.
func Example() {
	s, err := simt.New(simt.Config{
		Limits:        simt.Intel(),
		SubgroupWidth: 8,
		Schedule:      simt.Starving,
		Tuning:        lanesort.Tuning{Algorithm: lanesort.OneSweep, WorkgroupSize: 64, KeysPerThread: 2},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	keys := make([]uint32, 1000)
	for i := range keys {
		keys[i] = uint32(i) * 2654435761
	}
	if err := lanesort.Keys(context.Background(), s, keys); err != nil {
		fmt.Println(err) // a *simt.Fault, if a kernel misbehaved
		return
	}
	stats := s.Stats()
	fmt.Println("sorted:", slices.IsSorted(keys))
	fmt.Println("ranked with ballots:", stats.Ballots > 0)
	fmt.Println("recounted a stalled tile:", stats.Fallbacks > 0)
	// Output:
	// sorted: true
	// ranked with ballots: true
	// recounted a stalled tile: true
}
