package simt

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/kernels"
)

var (
	// smallHybrid splits oneLevel keys in one level, and has another in reserve.
	smallHybrid = newRig(lanesort.Hybrid, lanesort.Barrier, 64, 4)
	// tinyHybrid has the fewest buckets, and so the most levels.
	tinyHybrid = newRig(lanesort.Hybrid, lanesort.Ballot, 32, 1)
)

const oneLevel = 2100

func (r rig) pairs(n int) int { return (r.tiles(n) + 1) / 2 }

func (r rig) finishKeys(t *testing.T, e element) int {
	return steps[kernels.Finish](t, r, e, oneLevel)[0].Kernel.(kernels.Finish).Block.Tile()
}

func forEachElement(t *testing.T, test func(*testing.T, element)) {
	for _, e := range everyElement {
		t.Run(fmt.Sprintf("%d+%d", e.keyBits, e.valueBits), func(t *testing.T) { test(t, e) })
	}
}

func (tr *trace) wantLevels(t *testing.T, pairs ...int) {
	t.Helper()
	if !slices.Equal(tr.levels, pairs) {
		t.Errorf("the levels split %v pairs of tiles, want %v", tr.levels, pairs)
	}
}

func TestEvenKeysNeedNoSearch(t *testing.T) {
	forEachElement(t, func(t *testing.T, e element) {
		for mask, searches := range map[uint64]bool{math.MaxUint64: false, 0xff_ffff: true} {
			tr := smallHybrid.sort(t, e.job(keysOf(oneLevel, masked(mask))))
			tr.want(t, "partition_count", "search_tree", searches)
			tr.want(t, "partition_count", "even_bucket", !searches)
			tr.want(t, "partition_leftovers", "merge_leftover", false)
			tr.wantLevels(t, smallHybrid.pairs(oneLevel), 0)
		}
	})
}

func TestSortedKeysAreNotMoved(t *testing.T) {
	const n = 3 * 256
	sorted := keysOf(n, func(_ *rand.Rand, i int) uint64 { return uint64(1+i/2) << 10 })
	tr := smallHybrid.sort(t, pairs64.job(sorted))
	tr.want(t, "partition_scatter", "permute", false)
	tr.want(t, "finish", "load_keys", false)

	// One descent is enough: at either end, or between two threads or two tiles.
	for _, i := range []int{1, 32, 256, n - 1} {
		keys := slices.Clone(sorted)
		keys[i] = 0
		smallHybrid.sort(t, pairs64.job(keys)).want(t, "partition_scatter", "permute", true)
	}
}

func TestFrequentKeysAreNotFinished(t *testing.T) {
	forEachElement(t, func(t *testing.T, e element) {
		tr := smallHybrid.sort(t, e.job(keysOf(oneLevel, masked(0x1000_0100))))
		tr.wantLevels(t, smallHybrid.pairs(oneLevel), 0)
		tr.want(t, "finish", "bring_home", true)
		tr.want(t, "finish", "stage_by_bin", false)
	})
}

// sampled returns which keys of a segment a level looks at, or a few more.
func sampled(t *testing.T, r rig, e element, n, depth, start int) (positions []int) {
	step := steps[kernels.PartitionSample](t, r, e, n)[depth]
	sample := step.Kernel.(kernels.PartitionSample)
	marked := sample.With(kernels.PartitionSampleArgs{Seed: 1})
	seed := step.Params[slices.Index(marked.Params[:], 1)]
	for i := range sample.Block.Tile() {
		// The hash of partition_sample.wgsl.
		word := seed + uint32(start+i)
		word = (word ^ word>>16) * 0x85ebca6b
		word = (word ^ word>>13) * 0xc2b2ae35
		positions = append(positions, int((word^word>>16)%uint32(n-start)))
	}
	return positions
}

// unlucky returns keys of which that many levels sample only the least, and how many
// are then left in one segment. Those are at least 2^20, and come from rest.
func unlucky(t *testing.T, r rig, e element, n, levels int, rest func(*rand.Rand, int) uint64) ([]uint64, int) {
	keys := keysOf(n, func(random *rand.Rand, i int) uint64 { return rest(random, i) | 1<<20 })
	segment := make([]*uint64, n)
	for i := range keys {
		segment[i] = &keys[i]
	}
	for depth := range levels {
		least := uint64(1 + depth)
		for _, position := range sampled(t, r, e, n, depth, n-len(segment)) {
			*segment[position] = least
		}
		segment = slices.DeleteFunc(segment, func(key *uint64) bool { return *key == least })
	}
	return keys, len(segment)
}

func TestOnlyALongBucketTakesTheReserveLevel(t *testing.T) {
	forEachElement(t, func(t *testing.T, e element) {
		keys, left := unlucky(t, smallHybrid, e, oneLevel, 1, anyBits)
		tr := smallHybrid.sort(t, e.job(keys))
		tr.wantLevels(t, smallHybrid.pairs(oneLevel), smallHybrid.pairs(left))
		tr.want(t, "partition_leftovers", "merge_leftover", false)
	})
}

func TestFrequentKeysThatEndAtHomeAreLeftThere(t *testing.T) {
	keys, left := unlucky(t, smallHybrid, pairs32, oneLevel, 1, masked(0x1000_0000))
	tr := smallHybrid.sort(t, pairs32.job(keys))
	tr.wantLevels(t, smallHybrid.pairs(oneLevel), smallHybrid.pairs(left))
	if got := tr.workgroups("finish"); got != 1 {
		t.Errorf("%d finishing tiles; want one, for the key that the first level set apart", got)
	}
}

func TestWhatEveryLevelMissesIsMerged(t *testing.T) {
	r := tinyHybrid
	r.LanesInOrder = true // or bare keys would not reach the next level in a known order
	forEachElement(t, func(t *testing.T, e element) {
		// The leftovers lie at home after two levels, and in the spare buffers after three.
		// Of each two lengths, one needs an even number of merges.
		for _, c := range []struct{ n, levels int }{{350, 2}, {550, 2}, {700, 3}, {1000, 3}} {
			keys, _ := unlucky(t, r, e, c.n, c.levels, masked(0x8000_0000_8000_000f))
			tr := r.sort(t, e.job(keys))
			tr.want(t, "partition_leftovers", "merge_leftover", true)
			if len(tr.levels) != c.levels {
				t.Errorf("%d keys took the levels %v, want %d", c.n, tr.levels, c.levels)
			}
		}
	})
}

func TestFinishRefinesAndMergesOnlyCrowdedBins(t *testing.T) {
	forEachElement(t, func(t *testing.T, e element) {
		const n = 200
		spread := keysOf(n, func(_ *rand.Rand, i int) uint64 { return uint64(i*77%n) * (math.MaxUint64 >> (64 - e.keyBits) / n) })
		tr := smallHybrid.sort(t, e.job(spread))
		tr.want(t, "finish", "join_halves", true)
		tr.want(t, "finish", "refine_bins", false)
		tr.want(t, "finish", "merge_blocks", false)

		// One far key leaves the others a few of the bins, and finer ones part them.
		for i := range spread {
			spread[i] /= 40
		}
		spread[0] = math.MaxUint64
		tr = smallHybrid.sort(t, e.job(spread))
		tr.want(t, "finish", "refine_bins", true)
		tr.want(t, "finish", "merge_blocks", false)

		// Still closer, they fill a few bins even after that, and take another cut.
		for i := range spread[1:] {
			spread[1+i] /= 1000
		}
		tr = smallHybrid.sort(t, e.job(spread))
		tr.want(t, "finish", "merge_blocks", false)

		crowded := keysOf(n, masked(0x8000_0000_8000_00ff))
		smallHybrid.sort(t, e.job(crowded)).want(t, "finish", "hold_merged", true)
	})
}

// Where a tile's range is nearly 64 bits, its items have no room for the lowest.
func TestFinishRestoresClippedBitsOnlyWhereTheyDecide(t *testing.T) {
	for _, c := range []struct {
		name          string
		mask          uint64
		clipped, ties bool
	}{
		{"a narrow range", 0xffff_ffff_ffff, false, false},
		{"no ties", math.MaxUint64, true, false},
		{"ties", 0xe000_0000_0000_001f, true, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := pairs64
			if !c.clipped {
				e.order.SkipHigh = 16
			}
			tr := smallHybrid.sort(t, e.job(keysOf(300, masked(c.mask))))
			tr.want(t, "finish", "restore_clipped_bits", c.clipped)
			tr.want(t, "finish", "bits_at", c.ties)
			tr.want(t, "finish", "first_tie", c.ties)
		})
	}
}

// The finish gives bare floats back from their ordered bits, so it must never sort a zero or a NaN.
func TestBareFloatsKeepTheirZerosAndNaNs(t *testing.T) {
	for _, width := range []int{32, 64} {
		sign, nan := uint64(1)<<(width-1), map[int]uint64{32: 0x7f80_0001, 64: 0x7ff<<52 | 1}[width]
		for _, order := range []lanesort.Key{{}, {NaNLast: true}, {Descending: true}} {
			order.Kind = lanesort.Float
			// So rare that no sample has one, and so frequent that they need no help.
			for _, every := range []int{333, 2} {
				keys := keysOf(1000, func(random *rand.Rand, i int) uint64 {
					if i%every > 0 {
						return random.Uint64() & (sign | 0xff) // zero's neighbours, and a few zeros
					}
					return []uint64{sign, nan | random.Uint64(), 0, nan - 1}[i/every%4]
				})
				smallHybrid.sort(t, element{width, 0, order}.job(keys)).want(t, "finish", "key_with_bits", true)
			}
		}
	}
}

// The simulator refuses any access past a table. These keys make as many finishing
// tiles, or as many segments with a short last tile, as keys can.
func TestTablesHoldTheMostThatKeysCanAskFor(t *testing.T) {
	const n = 2500
	for _, r := range []rig{tinyHybrid, newRig(lanesort.Hybrid, lanesort.Ballot, 96, 1)} {
		full := r.finishKeys(t, pairs32)
		for _, runs := range [][2]int{{full/2 + 1, 1}, {full + 1, 1}, {full, 1}} {
			var keys []uint64
			for key := uint64(0); len(keys) < n; key++ {
				// The runs of each pair are neighbours, far from the others.
				keys = append(keys, slices.Repeat([]uint64{key/2<<20 + key%2}, runs[key%2])...)
			}
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
			tr := r.sort(t, pairs32.job(keys))
			if least := len(keys) / full; tr.workgroups("finish") < least || tr.levels[1] < tr.levels[0] {
				t.Errorf("runs of %v no longer press on the tables: levels %v, and %d finishing tiles", runs, tr.levels, tr.workgroups("finish"))
			}
		}
	}
}
