package numeric

import (
	"math"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// tuning holds the sizes at which methods change. Those for Go and AVX2 were
// measured on Zen 3, and those for AVX-512 on Sapphire Rapids.
type tuning struct {
	leaf      int // the largest part that goes to a network
	radix     int // the smallest part that is worth a radix pass
	twoDigits int // the largest part that gets two radix passes and no network
	bucket    int // the most keys that an average bucket should be left with
}

func tuningFor[W keybits.Word](hasValues bool) tuning {
	// Buckets of a quarter of a network pack into it with little room to spare.
	t := tuning{leaf: simd.MaxNetwork, radix: 2048, bucket: simd.MaxNetwork / 4}
	switch path, width := simd.Active(), keybits.Width[W](); {
	case path == simd.Go:
		t = tuning{leaf: simd.NetworkLimit[W](), twoDigits: 1 << 16, bucket: 1 << 12}
	case width < 32: // no vector partitions these, and two digits are the whole key
		t.radix, t.twoDigits = 0, math.MaxInt
	case path == simd.AVX512 && width == 32 && !hasValues:
		t.radix = 1 << 22 // partitions of 16 lanes win until they wait for memory
	case path == simd.AVX512:
	case hasValues:
		t.radix = 1024
	case width == 64:
		t.radix, t.twoDigits = 512, 4096
	}
	return t
}
