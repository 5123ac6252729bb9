package simt_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/simt"
)

// A task is a Shape with data. It reaches the planner without the driver, as resident plans do.
type task struct {
	plan.Shape
	count int // under CountOnDevice
	// word draws a word of a key, or a half. Nil gives keys that often tie.
	word func(source *rand.Rand, key, word int) uint32
	// compare orders a Comparator's elements. If it is nil for one, any permutation is right.
	compare func(a, b []uint32) int
}

func (k task) n() int {
	if k.CountOnDevice {
		return k.count
	}
	return k.N
}

// tyingWords are zeros, infinities and NaNs of every width, and the ends of the integers.
var tyingWords = []uint32{
	0, 0, 1, 1 << 31, 0x8000, 0x7C00, 0xFC01, 0x7E00, 0x7F80, 0xFF81, 0x7FFF, 0x7F80_0000, 0xFFC0_8001, 0x7FF0_0000, 0xFFFF_FFFF,
}

func oftenTying(source *rand.Rand, _, _ int) uint32 {
	return pick(source, source.Uint32(), pick(source, tyingWords...), pick(source, tyingWords...))
}

// draw returns n keys, with a word for each half.
func (k task) draw(n int) [][]uint32 {
	source, keys, word := rand.New(rand.NewPCG(uint64(n), 7)), make([][]uint32, n), k.word
	if word == nil {
		word = oftenTying
	}
	for i := range keys {
		for w := range k.KeyWords {
			keys[i] = append(keys[i], word(source, i, w))
		}
		if k.HalfWords {
			keys[i][0] &= 0xFFFF
		}
	}
	return keys
}

// untouched fills what a plan must leave alone, or has yet to write.
const untouched = 0xA5A5_A5A5

// stored returns keys as a buffer holds them.
func (k task) stored(keys [][]uint32) []uint32 {
	words := slices.Concat(keys...)
	if !k.HalfWords {
		return words
	}
	var packed []uint32
	for pair := range slices.Chunk(words, 2) {
		packed = append(packed, pair[0]|append(pair, untouched)[1]<<16)
	}
	return packed
}

// bits returns a key's ordered bits, most significant first.
func (k task) bits(key []uint32) (bits []byte) {
	switch {
	case k.HalfWords:
		return binary.BigEndian.AppendUint16(nil, keybits.OrderedBits(k.Order, uint16(key[0])))
	case k.KeyWords == 1:
		return binary.BigEndian.AppendUint32(nil, keybits.OrderedBits(k.Order, key[0]))
	case k.KeyWords == 2:
		return binary.BigEndian.AppendUint64(nil, keybits.OrderedBits(k.Order, uint64(key[1])<<32|uint64(key[0])))
	}
	for _, word := range key {
		bits = binary.LittleEndian.AppendUint32(bits, keybits.OrderedBits(k.Order, word))
	}
	if !k.BigEndian {
		slices.Reverse(bits)
	}
	return bits
}

func (k task) compareKeys(a, b []uint32) int {
	switch {
	case k.compare == nil:
		return bytes.Compare(k.bits(a), k.bits(b))
	case k.Order.Descending:
		return k.compare(b, a)
	}
	return k.compare(a, b)
}

func (k task) splitters() [][]uint32 {
	return slices.SortedFunc(slices.Values(k.draw(k.Splitters)), k.compareKeys)
}

// buckets returns the bucket of each key, and how many there are.
func (k task) buckets(keys [][]uint32) (of []int, count int) {
	splitters := k.splitters()
	for _, key := range keys {
		bucket := sort.Search(len(splitters), func(i int) bool { return k.compareKeys(splitters[i], key) > 0 })
		if bits := k.bits(key); k.Splitters == 0 {
			bucket = int(binary.BigEndian.Uint16(bits[len(bits)-2:]))
		}
		of = append(of, bucket)
	}
	if k.Splitters > 0 {
		return of, k.Splitters + 1
	}
	return of, 1 << k.Order.Bits(8*len(k.bits(keys[0])))
}

// sources returns the address from which each result comes.
func (k task) sources(compare func(a, b int) int) (from []int) {
	n := k.n()
	from = count[int](n)
	if k.Op == lanesort.OpTopK {
		from = make([]int, k.Op.Results(k.Layout, n, k.K))
	}
	packed := 0
	for s := range k.Layout.Count(n) {
		in := layout.SliceOf(k.Layout, s, n)
		order, out := count[int](in.Len), in
		slices.SortStableFunc(order, func(a, b int) int { return compare(in.At(a), in.At(b)) })
		if k.Op == lanesort.OpTopK {
			out = layout.Slice{Start: packed, Len: min(k.K, in.Len), Stride: 1}
			if packed += out.Len; k.Layout.Length > 0 {
				out = layout.SliceOf(lanesort.Layout{Length: k.K, Stride: k.Layout.Stride}, s, len(from))
			}
		}
		for i := range out.Len {
			from[out.At(i)] = in.At(order[i])
		}
	}
	return from
}

type contents map[plan.Role][]uint32

// data returns what the caller's buffers hold before and after.
func (k task) data() (before, after contents) {
	keys := k.draw(k.n())
	before, after = contents{plan.Keys: k.stored(keys), plan.Count: {uint32(k.count)}, plan.Splitters: slices.Concat(k.splitters()...)}, contents{}
	compare := func(a, b int) int { return k.compareKeys(keys[a], keys[b]) }
	if k.Op == lanesort.OpSplit {
		bucket, buckets := k.buckets(keys)
		compare = func(a, b int) int { return cmp.Compare(bucket[a], bucket[b]) }
		sorted := slices.Sorted(slices.Values(bucket))
		for b := range buckets + 1 {
			after[plan.Offsets] = append(after[plan.Offsets], uint32(sort.SearchInts(sorted, b)))
		}
	}
	indices := k.Op.Describe().Indices
	var moved [][]uint32
	for to, from := range k.sources(compare) {
		moved = append(moved, keys[from])
		if indices && k.Layout.Length > 0 {
			from = from / k.Layout.Stride % k.Layout.Length
		}
		for word := range k.ValueWords {
			before[plan.Values] = append(before[plan.Values], map[bool]uint32{true: untouched, false: uint32(to + word)}[indices])
			after[plan.Values] = append(after[plan.Values], uint32(from+word))
		}
	}
	switch {
	case !indices:
		after[plan.Keys] = k.stored(moved)
	case k.TopKeys:
		after[plan.TopKeys] = k.stored(moved)
		before[plan.TopKeys] = slices.Repeat([]uint32{untouched}, len(after[plan.TopKeys]))
	}
	if indices && !k.KeysExpendable {
		after[plan.Keys] = before[plan.Keys]
	}
	return before, after
}

// A bench runs tasks on one device.
type bench struct {
	dev      device.Device
	compiler *driver.Compiler
	tuning   lanesort.Tuning
}

// newBench returns a simulated one, and the Sorter that owns its device. wrap may be nil.
func newBench(t *testing.T, config simt.Config, wrap func(device.Device) device.Device) (*simt.Sorter, bench) {
	t.Helper()
	var dev device.Device
	s, err := simt.NewWrapped(config, func(d device.Device) device.Device {
		if dev = d; wrap != nil {
			dev = wrap(d)
		}
		return dev
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s, bench{dev, driver.NewCompiler(dev), config.Tuning}
}

// results binds no more of the caller's buffers than the task has data for.
func (b bench) results(ctx context.Context, k task) (got, want contents, err error) {
	p, err := b.compiler.Plan(ctx, k.Shape, b.tuning)
	if err != nil {
		return nil, nil, err
	}
	spans, err := driver.Allocate(ctx, b.dev, p)
	if err != nil {
		return nil, nil, err
	}
	defer driver.Release(spans)
	before, want := k.data()
	var uploads, downloads []device.Transfer
	for role, words := range before {
		if id := driver.Find(p, role); id != plan.None {
			uploads = append(uploads, device.Transfer{Buffer: spans[id].Buffer, Host: words})
			if !k.KeysExpendable {
				spans[id].Words = len(words)
			}
		}
	}
	got = contents{}
	for role, words := range want {
		got[role] = make([]uint32, len(words))
		holder := role
		if role == plan.Keys || role == plan.Values {
			holder = p.ResultOf(role)
		}
		if id := driver.Find(p, holder); id != plan.None {
			downloads = append(downloads, device.Transfer{Buffer: spans[id].Buffer, Host: got[role]})
		}
	}
	steps, err := b.compiler.Bind(nil, p.Steps, spans)
	if err = errors.Join(err, b.dev.Upload(ctx, uploads...)); err == nil {
		err = cmp.Or(b.dev.Run(ctx, steps), b.dev.Download(ctx, downloads...))
	}
	return got, want, err
}

func (b bench) run(ctx context.Context, k task) error {
	got, want, err := b.results(ctx, k)
	if err != nil {
		return err
	}
	for role := range want {
		if k.Comparator.Words() > 0 && k.compare == nil {
			got[role], want[role] = k.inAnyOrder(role, got[role]), k.inAnyOrder(role, want[role])
		}
		if !slices.Equal(got[role], want[role]) {
			return fmt.Errorf("%w in the buffer of role %d: got %.600s, want %.600s", errWrong, role, fmt.Sprintf("%x", got[role]), fmt.Sprintf("%x", want[role]))
		}
	}
	return nil
}

// inAnyOrder sorts the elements or the indices of each slice by their bits.
func (k task) inAnyOrder(role plan.Role, words []uint32) (sorted []uint32) {
	rows := slices.Collect(slices.Chunk(words, map[plan.Role]int{plan.Keys: k.KeyWords, plan.Values: 1}[role]))
	for _, from := range k.sources(func(a, b int) int { return slices.Compare(rows[a], rows[b]) }) {
		sorted = append(sorted, rows[from]...)
	}
	return sorted
}

// mustRun runs tasks on a new simulated device.
func mustRun(t *testing.T, config simt.Config, tasks ...task) simt.Stats {
	t.Helper()
	s, b := newBench(t, config, nil)
	b.mustRun(t, tasks...)
	return s.Stats()
}

func (b bench) mustRun(t *testing.T, tasks ...task) {
	t.Helper()
	for _, k := range tasks {
		if err := b.run(t.Context(), k); err != nil {
			t.Fatalf("%+v, count %d, under %+v: %v", k.Shape, k.count, b.tuning, err)
		}
	}
}
