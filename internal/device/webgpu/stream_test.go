package webgpu

import (
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/sorttest"
)

func TestStreamIsCopy(t *testing.T) {
	src, before := sorttest.Keys[uint32](sorttest.Uniform, 80, 1), sorttest.Keys[uint32](sorttest.Uniform, 80, 2)
	for to := range lineWords + 1 {
		for n := range 60 {
			for _, from := range [][]uint32{src[:n], src[3:], src[1 : 1+n/2]} {
				got, want := slices.Clone(before), slices.Clone(before)
				stream(got[to:to+n], from)
				copy(want[to:to+n], from)
				if !slices.Equal(got, want) {
					t.Fatalf("%d words to %d at %d differ", len(from), n, to)
				}
			}
		}
	}
}
