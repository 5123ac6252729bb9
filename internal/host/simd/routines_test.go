package simd

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/keybits"
)

// onEveryPath runs checks on each path that the processor has.
func onEveryPath(t *testing.T, checks ...func(*testing.T, *rand.Rand)) {
	defer Use(Active())
	for _, path := range Available() {
		Use(path)
		t.Run(path.String(), func(t *testing.T) {
			for _, check := range checks {
				check(t, rand.New(rand.NewPCG(1, 2)))
			}
		})
	}
}

// lengths has every tail of the vector loops, and two lengths that take many steps.
func lengths() (all []int) {
	for n := range 70 {
		all = append(all, n)
	}
	if testing.Short() {
		return all
	}
	return append(all, 1000, 1021)
}

// randomKeys mixes in the words where signed and unsigned order part, and that padding resembles.
func randomKeys[W keybits.Word](r *rand.Rand, n int) []W {
	keys, extremes := make([]W, n), []W{0, 1, ^W(0) >> 1, ^(^W(0) >> 1), ^W(0)}
	odds := 1 + r.IntN(20)
	for i := range keys {
		if keys[i] = W(r.Uint64()); r.IntN(odds) == 0 {
			keys[i] = extremes[r.IntN(len(extremes))]
		}
	}
	return keys
}

func randomView[W keybits.Word](r *rand.Rand) View[W] {
	mask := ^W(0)
	if r.IntN(2) == 0 {
		mask = mask >> r.IntN(4) << r.IntN(4)
	}
	return View[W]{Mask: mask, Flip: mask & randomKeys[W](r, 1)[0]}
}

func sortedBy[W keybits.Word](keys []W, v View[W]) []W {
	keys = slices.Clone(keys)
	slices.SortStableFunc(keys, func(a, b W) int { return cmp.Compare(v.OrderedBits(a), v.OrderedBits(b)) })
	return keys
}

// guarded returns a copy of words. The test fails if what lies around it changes.
func guarded[W keybits.Word](t *testing.T, words []W) []W {
	guard := slices.Repeat([]W{0x5A}, 17)
	all := slices.Concat(guard, words, guard)
	end := len(guard) + len(words)
	t.Cleanup(func() {
		if !slices.Equal(all[:len(guard)], guard) || !slices.Equal(all[end:], guard) {
			t.Errorf("a write beyond %d words of %T", len(words), W(0))
		}
	})
	return all[len(guard):end:end]
}

func positions[V Value](n int) []V {
	values := make([]V, n)
	for i := range values {
		values[i] = V(i) * 0x9E3779B9
	}
	return values
}

func TestNetwork(t *testing.T) {
	onEveryPath(t, checkNetwork[uint16], checkNetwork[uint32], checkNetwork[uint64])
}

func checkNetwork[W keybits.Word](t *testing.T, r *rand.Rand) {
	for n := range NetworkLimit[W]() + 1 {
		for trial := range 6 {
			keys, flip := randomKeys[W](r, n), randomKeys[W](r, 1)[0]
			if trial%3 == 0 { // a network that sorts all inputs of two values sorts all inputs
				ones := r.IntN(n + 1)
				for i := range keys {
					keys[i] = W(Bit(r.IntN(n) < ones))
				}
			}
			src := guarded(t, keys)
			dst := src
			if trial%2 == 0 {
				dst = guarded(t, make([]W, n))
			}
			Network(dst, src, flip)
			if want := sortedBy(keys, View[W]{^W(0), flip}); !slices.Equal(dst, want) {
				t.Fatalf("%x with flip %x became %x", keys, flip, dst)
			}
		}
	}
}

func TestPartition(t *testing.T) {
	onEveryPath(t, checkPartition[uint8, uint32], checkPartition[uint16, uint32], checkPartition[uint32, uint32], checkPartition[uint32, uint64],
		checkPartition[uint64, uint32], checkPartition[uint64, uint64])
}

func checkPartition[W keybits.Word, V Value](t *testing.T, r *rand.Rand) {
	for _, n := range lengths() {
		for variant := range 6 { // with and without values; in place on the left, on the right or on neither
			if n > 99 && variant != n%6 {
				continue
			}
			keys, values, v := randomKeys[W](r, n), positions[V](n*(variant%2)), randomView[W](r)
			pivot := v.OrderedBits(randomKeys[W](r, 1)[0])
			var wantKeys [2][]W
			var wantValues [2][]V
			for i, key := range keys {
				side := Bit(v.OrderedBits(key) > pivot)
				if wantKeys[side] = append(wantKeys[side], key); len(values) > 0 {
					wantValues[side] = append(wantValues[side], values[i])
				}
			}
			var rows [3]Rows[W]
			for i := range rows {
				rows[i] = RowsOf(guarded(t, keys), guarded(t, values))
			}
			left := Partition(rows[0], rows[1], rows[variant/2], v, pivot)
			for side, got := range []Rows[W]{rows[0].Slice(0, left), rows[1].Slice(0, n-left)} {
				if !slices.Equal(got.Keys(), wantKeys[side]) || !slices.Equal(Values[V](got), wantValues[side]) {
					t.Fatalf("%d %T keys, %d %T values, %x, pivot %x: side %d is wrong", n, W(0), len(values), V(0), v, pivot, side)
				}
			}
		}
	}
}

func TestPartitionEnds(t *testing.T) {
	onEveryPath(t, checkEnds[uint16], checkEnds[uint32], checkEnds[uint64])
}

func checkEnds[W keybits.Word](t *testing.T, r *rand.Rand) {
	for _, n := range slices.Repeat(lengths(), 3) {
		input, keys, v := randomKeys[W](r, n), guarded(t, make([]W, n)), View[W]{^W(0), randomKeys[W](r, 1)[0]}
		pivot := v.OrderedBits(randomKeys[W](r, 1)[0])
		checkSides(t, input, keys, PartitionEnds(keys, input, v.Flip, pivot), v, pivot)
	}
}

func checkSides[W keybits.Word](t *testing.T, input, keys []W, left int, v View[W], pivot W) {
	t.Helper()
	for i, key := range keys {
		if i < left != (v.OrderedBits(key) <= pivot) {
			t.Fatalf("key %d of %d %T is on the wrong side of %d", i, len(keys), key, left)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(keys)), slices.Sorted(slices.Values(input))) {
		t.Fatalf("a partition of %d %T lost keys", len(keys), pivot)
	}
}

func TestInPlace(t *testing.T) {
	onEveryPath(t, checkInPlace[uint8], checkInPlace[uint32], checkInPlace[uint64])
}

func checkInPlace[W keybits.Word](t *testing.T, r *rand.Rand) {
	least := HeldBytes * 8 / keybits.Width[W]()
	for trial := range 100 {
		n := least + r.IntN(2000) + Bit(trial < 2)*2*ChunkLimit
		input, v := randomKeys[W](r, n), View[W]{^W(0), randomKeys[W](r, 1)[0]}
		keys, pivot := guarded(t, slices.Concat(input[:trial%16], input))[trial%16:], v.OrderedBits(input[0])
		p := StartInPlace(keys, guarded(t, make([]W, least)), v.Flip, pivot)
		if p.Continue(); trial%4 == 0 {
			p.Abandon()
			checkSides(t, input, keys, n, v, ^W(0))
			continue
		}
		for p.Continue() {
		}
		checkSides(t, input, keys, p.Finish(), v, pivot)
	}
}

func TestBoundsAndRun(t *testing.T) {
	onEveryPath(t, checkScans[uint8], checkScans[uint16], checkScans[uint32], checkScans[uint64])
}

func checkScans[W keybits.Word](t *testing.T, r *rand.Rand) {
	for _, n := range lengths()[1:] {
		v := randomView[W](r)
		if sorted := sortedBy(randomKeys[W](r, min(n, 99)), v); Run(sorted, v) != len(sorted) {
			t.Fatalf("Run of %x under %x stopped early", sorted, v)
		}
		// One key differs from the rest, at each place in turn.
		low, high := v.Flip, v.Flip^v.Mask
		keys := slices.Repeat([]W{high}, n)
		for _, i := range lengths() {
			if i >= n || n > 99 && i < 69 {
				continue
			}
			keys[i] = low
			if got, want := Run(keys, v), cmp.Or(i, n); got != want {
				t.Fatalf("Run of %d %T keys = %d, want %d", n, W(0), got, want)
			}
			for _, v := range []View[W]{v, v.Reversed()} {
				if lo, hi := Bounds(keys, v); n > 1 && (lo != 0 || hi != v.Mask) {
					t.Fatalf("Bounds of %d %T keys = %x, %x: it missed key %d", n, W(0), lo, hi, i)
				}
			}
			keys[i] = high
		}
		keys = randomKeys[W](r, min(n, 99))
		sorted := sortedBy(keys, v)
		if lo, hi := Bounds(keys, v); lo != v.OrderedBits(sorted[0]) || hi != v.OrderedBits(sorted[len(keys)-1]) {
			t.Fatalf("Bounds of %x under %x = %x, %x", keys, v, lo, hi)
		}
	}
}

func TestProxiesAndGather(t *testing.T) {
	onEveryPath(t, checkProxies[uint16, uint32], checkProxies[uint16, uint64], checkProxies[uint32, uint32], checkProxies[uint32, uint64],
		checkProxies[uint64, uint32], checkProxies[uint64, uint64])
}

func checkProxies[W keybits.Word, V Value](t *testing.T, r *rand.Rand) {
	for _, n := range lengths()[1:] {
		keys, v := randomKeys[W](r, n), randomView[W](r)
		p := Proxy[W]{PositionBits: bits.Len(uint(n-1)) + r.IntN(3)}
		p.Lo, _ = Bounds(keys, v)
		p.Shift = max(keybits.Width[W]()+p.PositionBits-32, 0) + r.IntN(4)
		proxies := guarded(t, make([]uint32, n))
		Proxies(proxies, keys, v, p)
		for i, key := range keys {
			if want := uint32((v.OrderedBits(key)-p.Lo)>>p.Shift)<<p.PositionBits | uint32(i); proxies[i] != want {
				t.Fatalf("proxy %d of %d is %x, want %x", i, n, proxies[i], want)
			}
		}
		wide, finer := guarded(t, make([]uint64, n)), Proxy[W]{p.Lo, max(p.Shift-32, 0), p.PositionBits}
		WideProxies(wide, keys, v, finer)
		for i, key := range keys {
			if want := uint64((v.OrderedBits(key)-p.Lo)>>finer.Shift)<<p.PositionBits | uint64(i); wide[i] != want {
				t.Fatalf("wide proxy %d of %d is %x, want %x", i, n, wide[i], want)
			}
		}
		slices.Reverse(proxies)
		for _, values := range [][]V{nil, positions[V](n)} {
			gotKeys, gotValues := guarded(t, keys), guarded(t, values)
			Gather(RowsOf(gotKeys, gotValues), RowsOf(keys, values), proxies, p)
			slices.Reverse(gotKeys)
			slices.Reverse(gotValues)
			if !slices.Equal(gotKeys, keys) || !slices.Equal(gotValues, values) {
				t.Fatalf("Gather did not reverse %d %T keys and %d %T values", n, W(0), len(values), V(0))
			}
		}
	}
}

func TestWidenUndoesProxies(t *testing.T) {
	onEveryPath(t, func(t *testing.T, r *rand.Rand) {
		for _, n := range lengths() {
			v, lo, keys := View[uint64]{^uint64(0), randomKeys[uint64](r, 1)[0]}, r.Uint64()>>1, make([]uint64, n)
			for i, offset := range randomKeys[uint32](r, n) {
				keys[i] = (lo + uint64(offset)) ^ v.Flip
			}
			proxies, got := guarded(t, make([]uint32, n)), guarded(t, make([]uint64, n))
			Proxies(proxies, keys, v, Proxy[uint64]{Lo: lo})
			if Widen(got, proxies, v.Flip, lo); !slices.Equal(got, keys) {
				t.Fatalf("%x became %x", keys, got)
			}
		}
	})
}

func TestCountAndScatter(t *testing.T) {
	onEveryPath(t, checkScatter[uint16, uint32], checkScatter[uint16, uint64], checkScatter[uint32, uint32], checkScatter[uint32, uint64],
		checkScatter[uint64, uint32], checkScatter[uint64, uint64])
}

func checkScatter[W keybits.Word, V Value](t *testing.T, r *rand.Rand) {
	for i, n := range slices.Concat(lengths()[:70], lengths()[1:]) {
		d := Digit{Shift: r.IntN(keybits.Width[W]()), Width: r.IntN(12)}
		keys, values := randomKeys[W](r, n), positions[V](n*(i%2))
		buckets := make([][]int, 1<<d.Width)
		for i, key := range keys {
			digit := uint64(key) >> d.Shift & (1<<d.Width - 1)
			buckets[digit] = append(buckets[digit], i)
		}
		counters := guarded(t, make([]uint32, len(buckets)))
		Count(counters, keys, d)
		start := 0
		for digit, bucket := range buckets {
			if int(counters[digit]) != len(bucket) {
				t.Fatalf("%d %T keys, %+v: counted %d of digit %d, want %d", n, W(0), d, counters[digit], digit, len(bucket))
			}
			counters[digit], start = uint32(start), start+len(bucket)
		}
		gotKeys, gotValues := guarded(t, keys), guarded(t, values)
		Scatter(RowsOf(gotKeys, gotValues), RowsOf(keys, values), counters, d)
		for to, from := range slices.Concat(buckets...) {
			if gotKeys[to] != keys[from] || len(values) > 0 && gotValues[to] != values[from] {
				t.Fatalf("%d %T keys, %+v: row %d is not at %d", n, W(0), d, from, to)
			}
		}
	}
}

func TestFoldSigns(t *testing.T) {
	onEveryPath(t, checkFoldSigns[uint16], checkFoldSigns[uint32], checkFoldSigns[uint64])
}

func checkFoldSigns[W keybits.Word](t *testing.T, r *rand.Rand) {
	sign, infinity, o := ^(^W(0) >> 1), keybits.InfinityOf[W](floatKind[W]()), keybits.Order{Kind: floatKind[W]()}
	for n := 1; n < 40; n++ {
		for _, edge := range edgeKeys[W]() {
			keys := make([]W, n)
			for i := range keys {
				keys[i] = W(r.Uint64())&^(sign>>1) | 1 // finite and not zero
			}
			keys[r.IntN(n)] = edge
			folded := guarded(t, keys)
			wantTied := edge == sign || edge&^sign > infinity
			if tied := FoldSigns(folded, infinity); tied != wantTied {
				t.Fatalf("FoldSigns(%x) = %t", keys, tied)
			}
			for i := 1; i < n && !wantTied; i++ {
				if cmp.Compare(folded[i-1]^sign, folded[i]^sign) != cmp.Compare(keybits.OrderedBits(o, keys[i-1]), keybits.OrderedBits(o, keys[i])) {
					t.Fatalf("%x and %x changed order", keys[i-1], keys[i])
				}
			}
			if FoldSigns(folded, infinity); !slices.Equal(folded, keys) {
				t.Fatalf("%x folded twice is %x", keys, folded)
			}
		}
	}
}

func TestTable(t *testing.T) {
	onEveryPath(t, checkTable[uint16], checkTable[uint32], checkTable[uint64])
}

func checkTable[W keybits.Word](t *testing.T, r *rand.Rand) {
	for _, n := range lengths() {
		values, keys, want := randomKeys[W](r, 1+r.IntN(30)), make([]W, n), map[W]uint32{}
		for i := range keys {
			keys[i] = values[r.IntN(len(values))]
			want[keys[i]]++
		}
		taken := len(want) - Bit(want[0] > 0) // every empty slot already holds zero
		table := make(Table[W], 32<<r.IntN(3))
		if left := table.Count(keys, taken+1); left != 1 {
			t.Fatalf("%x left %d slots vacant, want 1", keys, left)
		}
		for key, count := range want {
			if got := table.Find(key); *got != (Slot[W]{key, count}) {
				t.Fatalf("%x has %+v, want %d", key, *got, count)
			}
		}
		if clear(table); taken > 0 && table.Count(keys, taken-1) != -1 {
			t.Fatalf("%x took more slots than it might", keys)
		}
	}
}

func TestHistogramAndFill(t *testing.T) {
	onEveryPath(t, checkCounting[uint8], checkCounting[uint16], checkCounting[uint32], checkCounting[uint64])
}

// inShortRange returns keys whose ordered bits take span values from lo.
func inShortRange[W keybits.Word](r *rand.Rand, n int) (keys []W, v View[W], lo W, span int) {
	v, span = View[W]{^W(0), randomKeys[W](r, 1)[0]}, 1+r.IntN(1<<r.IntN(8))
	lo, keys = min(randomKeys[W](r, 1)[0], -W(span)), make([]W, n)
	for i := range keys {
		keys[i] = (lo + W(r.IntN(span))) ^ v.Flip
	}
	return keys, v, lo, span
}

func checkCounting[W keybits.Word](t *testing.T, r *rand.Rand) {
	for _, n := range slices.Repeat(lengths(), 3) {
		keys, v, lo, span := inShortRange[W](r, n)
		counts, got := guarded(t, make([]uint32, span)), make([]W, 0, n)
		Histogram(counts, keys, v.Flip, lo)
		for used := 0; used < span; {
			piece := guarded(t, make([]W, 1+r.IntN(n+1)))
			more, written := Fill(piece, counts[used:], v.Flip, lo+W(used))
			used, got = used+more, append(got, piece[:written]...)
		}
		if want := sortedBy(keys, v); !slices.Equal(got, want) {
			t.Fatalf("counting %x under %x gave %x", keys, v, got)
		}
	}
}

func TestPlace(t *testing.T) {
	onEveryPath(t, checkPlace[uint16, uint32], checkPlace[uint16, uint64], checkPlace[uint32, uint32], checkPlace[uint32, uint64],
		checkPlace[uint64, uint32], checkPlace[uint64, uint64])
}

func checkPlace[W keybits.Word, V Value](t *testing.T, r *rand.Rand) {
	for _, n := range lengths()[1:] {
		keys, v, lo, span := inShortRange[W](r, n)
		next := guarded(t, make([]uint32, span))
		for _, key := range keys {
			for later := int(v.OrderedBits(key)-lo) + 1; later < span; later++ {
				next[later]++
			}
		}
		got, want := guarded(t, make([]V, n)), positions[V](n)
		Place(RowsOf(keys, got), RowsOf(keys, want), next, v.Flip, lo)
		keyOf := map[V]W{}
		for i, value := range want {
			keyOf[value] = v.OrderedBits(keys[i])
		}
		if slices.SortStableFunc(want, func(a, b V) int { return cmp.Compare(keyOf[a], keyOf[b]) }); !slices.Equal(got, want) {
			t.Fatalf("placing by %x under %x gave %v", keys, v, got)
		}
	}
}

func TestMarks(t *testing.T) {
	onEveryPath(t, checkMarks[uint16], checkMarks[uint32], checkMarks[uint64])
}

func checkMarks[W keybits.Word](t *testing.T, r *rand.Rand) {
	for _, n := range append(lengths(), 128, 200) {
		keys, v, bar := randomKeys[W](r, n), randomView[W](r), randomKeys[W](r, 1)[0]
		floats := FloatViewOf[W](keybits.Order{Kind: floatKind[W](), Descending: r.IntN(2) == 0, NaNLast: r.IntN(2) == 0})
		words := (n + 63) / 64
		got, want := guarded(t, randomKeys[uint64](r, 2*words)), make([]uint64, 2*words)
		MarkAtMost(got[:words], keys, v, v.OrderedBits(bar))
		MarkFloatsAtMost(got[words:], keys, floats, floats.OrderedBits(bar))
		for i, key := range keys {
			want[i/64] |= uint64(Bit(v.OrderedBits(key) <= v.OrderedBits(bar))) << (i % 64)
			want[words+i/64] |= uint64(Bit(floats.OrderedBits(key) <= floats.OrderedBits(bar))) << (i % 64)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%d %T keys have marks %x, want %x", n, W(0), got, want)
		}
	}
}
