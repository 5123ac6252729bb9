package measure

import (
	"cmp"
	"context"
	"fmt"
	"index/suffixarray"
	"time"

	"github.com/lanesort/lanesort/job"
	"github.com/lanesort/lanesort/suffix"
)

// Suffixes times the suffix array of text at each place, beside index/suffixarray.
func (b *Bench) Suffixes(ctx context.Context, text []byte, places []Place, report func(Result)) error {
	start := time.Now()
	suffixarray.New(text)
	peerSeconds := time.Since(start).Seconds()
	for _, place := range places {
		s, err := b.sorter(place, job.Tuning{})
		if err != nil {
			return err
		}
		result := Result{Row: Row{Place: place, Work: "suffix", Type: "u8", Distribution: "text", Layout: Rows, Slices: 1, Length: len(text)}, Peer: "suffixarray", PeerSeconds: peerSeconds}
		var array []int32
		for range 2 { // the first compiles and allocates
			start := time.Now()
			if array, err = suffix.Array(ctx, s, text); err != nil {
				return err
			}
			result.Device, result.Seconds = s.Info().Device, time.Since(start).Seconds()
		}
		if err := checkSuffixes(text, array); err != nil {
			result = Result{Row: result.Row, Wrong: err.Error()}
		}
		report(result)
	}
	return nil
}

// checkSuffixes relies on induction: neighbours are in order if their first
// bytes are or, where those tie, the suffixes that follow them.
func checkSuffixes(text []byte, array []int32) error {
	if len(array) != len(text) {
		return fmt.Errorf("%w: %d suffixes of %d bytes", ErrWrong, len(array), len(text))
	}
	ranks := make([]int, len(text)+1) // from 1; the empty suffix keeps 0
	for i, start := range array {
		if start < 0 || int(start) >= len(text) || ranks[start] != 0 {
			return fmt.Errorf("%w: not a permutation at %d", ErrWrong, i)
		}
		ranks[start] = i + 1
	}
	for i := 1; i < len(array); i++ {
		a, b := array[i-1], array[i]
		if cmp.Or(cmp.Compare(text[a], text[b]), cmp.Compare(ranks[a+1], ranks[b+1])) > 0 {
			return fmt.Errorf("%w: suffix %d is before suffix %d", ErrWrong, a, b)
		}
	}
	return nil
}
