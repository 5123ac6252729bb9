package webgpu

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

func TestChoose(t *testing.T) {
	card := adapter{AdapterInfo: api.AdapterInfo{Name: "NVIDIA H100", Kind: api.Discrete}}
	chip := adapter{AdapterInfo: api.AdapterInfo{Name: "Intel Xe", Kind: api.Integrated}}
	soft := adapter{AdapterInfo: api.AdapterInfo{Name: "llvmpipe", Kind: api.Software}}
	all := []adapter{card, chip, soft}
	for _, c := range []struct {
		found, want []adapter
		opts        Options
		says        string
	}{
		{found: all, want: all[:2]},
		{found: all, opts: Options{AllowSoftware: true}, want: all},
		{found: all, opts: Options{Adapter: "INTEL"}, want: all[1:2]},
		{found: all, opts: Options{Adapter: "llvm"}, says: "AllowSoftware"},
		{found: all, opts: Options{Adapter: "radeon"}, says: "Intel Xe"},
		{found: all[2:], says: "AllowSoftware"},
		{opts: Options{AllowSoftware: true}, says: "install"},
	} {
		got, err := choose(c.found, c.opts)
		if !slices.Equal(got, c.want) || c.want == nil && (!errors.Is(err, ErrNoAdapter) || !strings.Contains(err.Error(), c.says)) {
			t.Errorf("%+v among %v: got %v, %v", c.opts, c.found, got, err)
		}
	}
}

func TestVendorWithoutAnID(t *testing.T) {
	for name, want := range map[string]device.Vendor{
		"Apple M2 Pro": device.Apple, "Intel(R) UHD Graphics 630": device.Intel, "AMD Radeon Pro 5500M": device.AMD, "Other": 0,
	} {
		if got := (adapter{AdapterInfo: api.AdapterInfo{Name: name}}).vendor(); got != want {
			t.Errorf("%s: got %#x, want %#x", name, got, want)
		}
	}
}

func TestUnknownRuntime(t *testing.T) {
	if _, err := Open(Options{Runtime: 7}); !errors.Is(err, errInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestProvenWidth(t *testing.T) {
	probe := func(reported, actual uint32) []uint32 {
		var seen []uint32
		for thread := range uint32(probeThreads) {
			seen = append(seen, reported, actual, actual, thread%actual)
		}
		return seen
	}
	spoiled := func(word int, value uint32) []uint32 {
		seen := probe(32, 32)
		seen[100*probeWords+word] = value
		return seen
	}
	for width := 4; width <= 128; width *= 2 {
		if got := provenWidth(probe(uint32(width), uint32(width))); got != width {
			t.Errorf("%d honest lanes: got %d", width, got)
		}
	}
	for name, seen := range map[string][]uint32{
		"never ran":         make([]uint32, probeThreads*probeWords),
		"misreported":       probe(32, 16),
		"too narrow":        probe(2, 2),
		"too wide":          probe(256, 256),
		"odd width":         probe(24, 24),
		"mixed widths":      spoiled(0, 16),
		"partial subgroup":  spoiled(1, 31),
		"short ballot":      spoiled(2, 31),
		"lane out of range": spoiled(3, 32),
		"lane used twice":   spoiled(3, 0),
	} {
		if got := provenWidth(seen); got != 0 {
			t.Errorf("%s: got %d", name, got)
		}
	}
}

func TestSubgroupRange(t *testing.T) {
	for _, c := range []struct {
		vendor                    device.Vendor
		probed, narrowest, widest int
	}{
		{device.NVIDIA, 32, 32, 32},
		{device.NVIDIA, 0, 0, 0},
		{device.AMD, 64, 32, 64},
		{device.Intel, 16, 8, 32},
		{device.Intel, 4, 4, 32},
		{device.Mesa, 8, 8, 8},
		{0x5143, 64, 4, 128},
	} {
		a := adapter{AdapterInfo: api.AdapterInfo{Vendor: uint32(c.vendor)}}
		if narrowest, widest := a.subgroupRange(c.probed); narrowest != c.narrowest || widest != c.widest {
			t.Errorf("%+v: got %d to %d", c, narrowest, widest)
		}
	}
}
