package engine

import (
	"errors"
	"math"
	"testing"

	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

func TestUnknownOpIsNotSorted(t *testing.T) {
	keys := []uint32{2, 1}
	j := job.Job{Op: math.MaxUint8, Keys: []job.Key{{Words: words.Of(keys)}}}
	for _, err := range []error{Run(t.Context(), workers.Default(), &j), RunStrings(t.Context(), workers.Default(), &j, []string{"b", "a"}, false)} {
		if !errors.Is(err, errors.ErrUnsupported) || keys[0] != 2 {
			t.Errorf("got %v and error %v", keys, err)
		}
	}
}
