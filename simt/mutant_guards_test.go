package simt_test

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/keybits"
	jobs "github.com/lanesort/lanesort/job"
)

// A guard is some text of a kernel, and what is left of it without its check.
type guard struct{ kernel, text, without string }

// mustNeed wants a task to pass, and to fail without any one of the guards.
func mustNeed(t *testing.T, tuning lanesort.Tuning, k *task, guards ...guard) {
	t.Helper()
	tr := trial{config: starving(8, tuning), task: k}
	if err := tr.run(t, func(*device.Shader, []string) {}); err != nil {
		t.Fatalf("without any mutation: %v", err)
	}
	for _, g := range guards {
		if !caught(t, tr.run(t, replacing(t, g.kernel, regexp.QuoteMeta(g.text), g.without))) {
			t.Errorf("%s does not need %s", g.kernel, g.text)
		}
	}
}

func TestGuardsOfComparatorsAreNeeded(t *testing.T) {
	shape := plan.Shape{Op: lanesort.OpSort, N: 200, KeyWords: 2}
	mustNeed(t, tinyMerge, comparedTask(shape),
		guard{"merge_tile", "if j < count", "if true"},
		guard{"merge_tile", "min(slot, window.count - 1u)", "slot"},
		guard{"merge_tile", "n / CHUNKS < window.count", "true"},
		guard{"merge_tile", "min(position, TILE - 1u)", "position"},
		guard{"merge_pass", "(at.x >= end.x)", "false"},
		guard{"merge_pass", "(at.y < end.y)", "true"},
		guard{"merge_pass", "& item_less(b, a)", "& !item_less(a, b)"},
		guard{"merge_settle", "min(middle, last_part)", "middle"})
	ragged := shape
	ragged.Layout.Segments = []int{1, 90, 199}
	mustNeed(t, tinyMerge, comparedTask(ragged), guard{"merge_settle", "group >= params.tiles", "false"})

	var clamps []guard
	for _, kernel := range []string{"merge_tile", "merge_pass", "merge_settle"} {
		clamps = append(clamps, guard{kernel, "min(max(split, least), most)", "max(split, least)"}, guard{kernel, "max(split, least)", "split"})
	}
	clamps = append(clamps, guard{"merge_pass", "next_split - split > next_skip - skip", "next_split < split"})
	shape.N = 700
	mustNeed(t, tinyMerge, withLess(shape, "return hash(a[0] ^ hash(b[0] + b[1])) % 2 == 0;"), clamps...)
}

func TestGuardsOfHalvesAreNeeded(t *testing.T) {
	k := task{Shape: plan.Shape{Op: lanesort.OpSort, N: 300, KeyWords: 1, HalfWords: true, Order: keybits.Order{Kind: jobs.Float16}, CountOnDevice: true}, count: 201}
	mustNeed(t, tinyOneSweep, &k,
		guard{"onesweep", "(beside < count)", "true"},
		guard{"onesweep", "((partner ^ high_words[k]) <= HALF)", "true"},
		guard{"onesweep", "~(HALF << shift)", "~0u"},
		guard{"onesweep", "(params.nan_bits & nan)", "(ascending & nan)"},
		guard{"histogram", "min(i + 1u, count - 1u)", "i + 2u"})
	mustNeed(t, tinyMerge, &k,
		guard{"widen_halves", "i < count", "true"},
		guard{"widen_halves", "(half * 0x10001u) | 0x7f800000u", "half << 16u"},
		guard{"narrow_halves", "2u * word + 1u < count", "2u * word < count"},
		guard{"narrow_halves", "if 2u * word < count", "if true"},
		guard{"narrow_halves", "(keys_out[word] & ~HALF)", "0u"})

	k.word = func(source *rand.Rand, _, _ int) uint32 { return source.Uint32N(256) } // a copy narrows them
	mustNeed(t, tinyOneSweep, &k,
		guard{"onesweep", "min(beside, schedule.count - 1u)", "beside"},
		guard{"onesweep", "beside < schedule.count", "true"})

	k.Op, k.ValueWords = lanesort.OpPerm, 1
	mustNeed(t, tinyOneSweep, &k, guard{"number", "i < count", "true"})
}

func TestGuardsOfLongKeysAreNeeded(t *testing.T) {
	k := task{Shape: plan.Shape{Op: lanesort.OpSort, N: 100, KeyWords: 3, BigEndian: true, CountOnDevice: true}, count: 60}
	k.word = func(source *rand.Rand, _, _ int) uint32 { return source.Uint32N(3) }
	mustNeed(t, tinyOneSweep, &k,
		guard{"long_limbs", "index < count", "true"},
		guard{"long_ties", "place >= count", "false"},
		guard{"long_ties", "(end < count)", "true"},
		guard{"long_ties", "(start > 0u)", "true"},
		guard{"long_ties", "min(end, count - 1u)", "end"},
		guard{"long_ties", "max(start, 1u)", "start"},
		guard{"long_ties", "return a < b;", "return false;"},
		guard{"gather", "in_batch(group, thread, 0u) >= count", "false"},
		guard{"gather", "min(in_batch(group, thread, k), count - 1u)", "in_batch(group, thread, k)"},
		guard{"gather", "in_batch(group, thread, k) < count", "true"})

	k.word = sharing(2)
	mustNeed(t, tinyOneSweep, &k, guard{"long_ties", "precedes(indices_in[place + 1u], index)", "false"})
	k.word = sharing(3)
	mustNeed(t, tinyOneSweep, &k, guard{"long_ties", "place + 1u < ends.y", "true"})
}

func TestGuardsOfTopKAreNeeded(t *testing.T) {
	k := task{Shape: plan.Shape{Op: lanesort.OpTopK, N: 400, KeyWords: 1, ValueWords: 1, K: 20}}
	k.word = func(_ *rand.Rand, key, _ int) uint32 { return uint32(k.N - key) }
	mustNeed(t, tinyMerge, &k,
		guard{"top_survivors", "(n < read_count())", "true"},
		guard{"top_survivors", "min(n, read_count() - 1u)", "n"},
		guard{"merge_schedule", "dispatch == needed % 2u", "dispatch == 1u"},
		guard{"merge_schedule", "dispatch < LAST_PASS + needed", "false"})
	k.word = func(_ *rand.Rand, key, _ int) uint32 { return uint32(key) }
	mustNeed(t, tinyMerge, &k, guard{"top_survivors", "params.k - 1u", "params.k - 2u"})

	k.K, k.Layout.Segments = 2, []int{1, 3, 200, 200, 400}
	mustNeed(t, tinyMerge, &k,
		guard{"top_minima", "slice == params.slices", "false"},
		guard{"top_minima", "min(member + k, deal.group_size - 1u)", "(member + k)"},
		guard{"top_candidates", "slice == params.slices", "false"},
		guard{"top_candidates", "min(params.k, deal.groups)", "params.k"},
		guard{"top_results", "slice == params.slices", "false"})

	k.Layout.Segments, k.CountOnDevice, k.count = nil, true, 20
	mustNeed(t, tinyMerge, &k, guard{"top_deal", "min(groups, params.k)", "params.k"})

	k.N, k.K, k.HalfWords, k.CountOnDevice = 100, 1, true, false
	mustNeed(t, tinyMerge, &k,
		guard{"top_half_minima", "group >= params.slices * params.groups", "false"},
		guard{"top_half_minima", "min(done + k, words - 1u)", "done + k"})

	k.N, k.K, k.Order.Descending = 401, 20, true
	k.word = func(_ *rand.Rand, key, _ int) uint32 { return uint32(key) }
	mustNeed(t, tinyMerge, &k,
		guard{"top_survivors", "(n < params.length)", "true"},
		guard{"top_survivors", "(n + 1u < params.length)", "true"},
		guard{"top_survivors", "min(n, params.length - 1u)", "n"})
	k.word = func(*rand.Rand, int, int) uint32 { return 1 }
	mustNeed(t, tinyMerge, &k, guard{"top_survivors", "<= vec2<u32>(bar.x)", "> vec2<u32>(bar.x)"})
}
