//go:build !amd64 || purego

package simd

import "github.com/lanesort/lanesort/internal/keybits"

func widest() Path { return Go }

func bounds[W keybits.Word](keys []W, v View[W]) (lo, hi W) { return boundsGo(keys, v) }

func run[W keybits.Word](keys []W, v View[W]) int { return runGo(keys, v) }

func foldSigns[W keybits.Word](keys []W) (tied bool) { return foldSignsGo(keys) }

func tallyUnrolled[W keybits.Word](*Table, []W) int { return 0 }

func network[W keybits.Word](dst, src []W, flip W) { networkGo(dst, src, flip) }

func proxies[W keybits.Word](dst []uint32, keys []W, v View[W], lo W, shift int) {
	proxiesGo(dst, keys, v, lo, shift)
}

func partitionVectors[W keybits.Word, V Value](_, _, _ Rows[W, V], _ View[W], _ W) (l, r int) {
	return 0, 0
}

func gather[W keybits.Word](dst, src []W, proxies []uint32) { gatherGo(dst, src, proxies) }

func gatherPairs[W keybits.Word, V Value](_, _ Rows[W, V], _ []uint32) bool { return false }

func countUnrolled[W keybits.Word]([]uint32, []W, Digit) int { return 0 }

func scatterUnrolled[W keybits.Word, V Value](_, _ Rows[W, V], _ []uint32, _ Digit) int { return 0 }
