//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package cogent_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/gpu/cogent"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/bundled"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/proptest"
)

// A host is the program that lends its device.
type host struct {
	*testing.T
	device *wgpu.Device
	sorter *cogent.Sorter
}

func newHost(t *testing.T) host {
	t.Helper()
	_, err := webgpu.Adapters(webgpu.Bundled)
	webgputest.Check(t, err)
	h := host{T: t}
	createInstance = instanceWithoutOpenGL
	adapter, device, err := openDevice()
	h.must(err)
	h.device = device
	h.sorter, err = cogent.New(device, cogent.Config{Adapter: adapter})
	h.must(err)
	t.Cleanup(func() {
		h.must(h.sorter.Close())
		device.Release()
		adapter.Release()
	})
	return h
}

// wgpu.CreateInstance can abort: on uninitialised memory if it is given a
// descriptor, and while probing EGL if it is not.
func instanceWithoutOpenGL(*wgpu.InstanceDescriptor) *wgpu.Instance {
	rt, err := bundled.Load()
	check(err)
	return (*wgpu.Instance)(unsafe.Pointer(new(rt.NewInstance())))
}

func (h host) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h host) encoder() *wgpu.CommandEncoder {
	h.Helper()
	encoder, err := h.device.CreateCommandEncoder(nil)
	h.must(err)
	h.Cleanup(encoder.Release)
	return encoder
}

func (h host) submit(encoder *wgpu.CommandEncoder) {
	h.Helper()
	h.must(submit(h.device, encoder))
}

func lend[T gpu.Element](h host, data []T) (*wgpu.Buffer, *cogent.Buffer[T]) {
	h.Helper()
	buffer, err := newBuffer(h.device, data)
	h.must(err)
	h.Cleanup(buffer.Release)
	lent, err := cogent.Lend[T](h.sorter, buffer)
	h.must(err)
	return buffer, lent
}

func expect[T gpu.Element](h host, buffer *wgpu.Buffer, want []T) {
	h.Helper()
	got, err := readBack[T](h.device, buffer)
	h.must(err)
	for i := range want {
		if got[i] != want[i] {
			h.Fatalf("element %d of %d is %v, want %v", i, len(want), got[i], want[i])
		}
	}
}

func randomKeys(n int) []uint32 {
	keys := make([]uint32, n)
	for i := range keys {
		keys[i] = rand.Uint32()
	}
	return keys
}

func TestExamples(t *testing.T) {
	newHost(t) // skips without an adapter
	for line, example := range map[string]func(){
		"[1 3 0 2 4]":                     Example,
		"[3800 4000 4200 3C00]":           ExamplePlan_segments,
		"[1 0 2]":                         ExamplePermPlan,
		"[1 3 2 4] [1 2 0 2]":             ExampleTopKPlan,
		"[9 4 80000007 80000002] [0 2 4]": ExampleMultisplitPlan,
		"[1 3 2 0] [0 2 3 4]":             ExampleMultisplitPairsPlan,
		"[{1 4} {1 9} {2 0.5}]":           ExampleComparatorPlan,
	} {
		webgputest.Prints(t, example, line)
	}
}

func TestRecordingsDoNotShareParameters(t *testing.T) {
	h := newHost(t)
	const capacity = 30_000
	plan, err := cogent.NewPlan[uint32](h.sorter, capacity)
	h.must(err)
	encoders := []*wgpu.CommandEncoder{h.encoder(), h.encoder()}
	var buffers []*wgpu.Buffer
	var wants [][]uint32
	for i, count := range []int{capacity, 7, 0, 12_345} {
		keys := randomKeys(capacity)
		buffer, lent := lend(h, keys)
		h.must(plan.Record(encoders[i%2], lent, count))
		expect(h, buffer, keys) // nothing runs before the submit
		slices.Sort(keys[:count])
		buffers, wants = append(buffers, buffer), append(wants, keys)
		lent.Release()
	}
	plan.Release()
	h.must(h.sorter.Close())
	h.submit(encoders[1])
	h.submit(encoders[0])
	for i, buffer := range buffers {
		expect(h, buffer, wants[i])
	}
}

// Each count takes a slot of parameters, until the table is replaced.
func TestRecordingOutlivesThousandsOfOthers(t *testing.T) {
	h := newHost(t)
	const others = 2500
	plan, err := cogent.NewPlan[uint32](h.sorter, others)
	h.must(err)
	keys := randomKeys(others)
	buffer, lent := lend(h, keys)
	first := h.encoder()
	h.must(plan.Record(first, lent, 100))
	abandoned := h.encoder()
	for count := range others {
		h.must(plan.Record(abandoned, lent, count))
	}
	h.submit(first)
	slices.Sort(keys[:100])
	expect(h, buffer, keys)
}

func TestCountFromAnEarlierCommand(t *testing.T) {
	h := newHost(t)
	plan, err := cogent.NewPlan[int32](h.sorter, 5)
	h.must(err)
	counts, _ := lend(h, []uint32{3, 0, 9})
	countBuffer, count := lend(h, []uint32{1})
	encoder := h.encoder()
	wants := [][]int32{{3, 4, 5, 2, 1}, {5, 4, 3, 2, 1}, {1, 2, 3, 4, 5}}
	var buffers []*wgpu.Buffer
	for i := range wants {
		buffer, keys := lend(h, []int32{5, 4, 3, 2, 1})
		h.must(encoder.CopyBufferToBuffer(counts, 4*uint64(i), countBuffer, 0, 4))
		h.must(plan.RecordIndirect(encoder, keys, count))
		buffers = append(buffers, buffer)
	}
	h.submit(encoder)
	for i, buffer := range buffers {
		expect(h, buffer, wants[i])
	}
}

func TestPairsAndCountInOneBuffer(t *testing.T) {
	h := newHost(t)
	const n = 1001
	words := append([]uint32{n}, randomKeys(2*n)...)
	for i := range n {
		words[1+i] %= 50
	}
	buffer, all := lend(h, words)
	signed, err := cogent.Lend[int32](h.sorter, buffer)
	h.must(err)
	keys, err := signed.Slice(1, 1+n)
	h.must(err)
	values, err := all.Slice(1+n, all.Len())
	h.must(err)
	plan, err := cogent.NewPairsPlan[int32, uint32](h.sorter, n, lanesort.Descending())
	h.must(err)

	encoder := h.encoder()
	if err := plan.Record(encoder, keys, all, n); !errors.Is(err, lanesort.ErrInvalid) {
		t.Errorf("overlapping keys and values: %v", err)
	}
	h.must(plan.RecordIndirect(encoder, keys, values, all))
	h.submit(encoder)
	want := slices.Clone(words)
	for i, from := range proptest.Oracle(n, func(a, b int) int { return int(words[1+b]) - int(words[1+a]) }) {
		want[1+i], want[1+n+i] = words[1+from], words[1+n+from]
	}
	expect(h, buffer, want)

	// Releasing one loan twice must not end the other.
	keys.Release()
	signed.Release()
	if err := plan.Record(h.encoder(), keys, values, n); !errors.Is(err, lanesort.ErrClosed) {
		t.Errorf("released keys: %v", err)
	}
	single, err := cogent.NewPlan[uint32](h.sorter, n)
	h.must(err)
	encoder = h.encoder()
	h.must(single.Record(encoder, values, n))
	h.submit(encoder)
	slices.Sort(want[1+n:])
	expect(h, buffer, want)
}

func TestMisuseIsAnError(t *testing.T) {
	h, other := newHost(t), newHost(t)
	buffer, keys := lend(h, []uint32{3, 1, 2})
	foreignBuffer, foreignKeys := lend(other, []uint32{3, 1, 2})
	vertices, err := h.device.CreateBuffer(&wgpu.BufferDescriptor{Size: 16, Usage: wgpu.BufferUsageVertex})
	h.must(err)
	defer vertices.Release()
	plan, err := cogent.NewPlan[uint32](h.sorter, 8)
	h.must(err)
	encoder := h.encoder()

	for name, err := range map[string]error{
		"nil device":      second(cogent.New(nil, cogent.Config{})),
		"nil Sorter":      second(cogent.NewPlan[uint32](nil, 8)),
		"no capacity":     second(cogent.NewPlan[uint32](h.sorter, 0)),
		"nil buffer":      second(cogent.Lend[uint32](h.sorter, nil)),
		"foreign buffer":  second(cogent.Lend[uint32](h.sorter, foreignBuffer)),
		"not storage":     second(cogent.Lend[uint32](h.sorter, vertices)),
		"slice":           second(keys.Slice(2, 4)),
		"nil Plan":        (*cogent.Plan[uint32])(nil).Record(encoder, keys, 3),
		"nil encoder":     plan.Record(nil, keys, 3),
		"foreign encoder": plan.Record(other.encoder(), keys, 3),
		"nil keys":        plan.Record(encoder, nil, 3),
		"foreign keys":    plan.Record(encoder, foreignKeys, 3),
		"count too large": plan.Record(encoder, keys, 4),
		"nil count":       plan.RecordIndirect(encoder, keys, nil),
	} {
		if !errors.Is(err, lanesort.ErrInvalid) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := cogent.New(h.device, cogent.Config{Tuning: lanesort.Tuning{Ranking: lanesort.Ballot}}); !errors.Is(err, lanesort.ErrTuning) {
		t.Errorf("Ballot without subgroups: %v", err)
	}

	h.must(plan.Record(encoder, keys, 3))
	h.submit(encoder)
	expect(h, buffer, []uint32{1, 2, 3})

	destroyed, gone := lend(h, []uint32{3, 1, 2})
	destroyed.Destroy()
	if err := plan.Record(h.encoder(), gone, 3); err == nil {
		t.Error("recorded a sort of a destroyed buffer")
	}
	h.must(h.sorter.Close())
	keys.Release()
	plan.Release()
	if err := plan.Record(h.encoder(), keys, 3); !errors.Is(err, lanesort.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func second[T any](_ T, err error) error { return err }
