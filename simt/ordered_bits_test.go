package simt

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

// orderedBitsShader calls ordered_bits as it is generated for a real kernel.
func orderedBitsShader(format kernels.KeyFormat) *device.Shader {
	donor := kernels.Shader(kernels.TopMinima{Elements: kernels.Elements{Key: format}})
	from := map[string]string{}
	for i, line := range slices.Collect(strings.Lines(donor.Source)) {
		if !strings.Contains(line, "leave_proof") {
			from[donor.Origins[i].File] += line
		}
	}
	return &device.Shader{
		Name: "ordered_bits", Bindings: [device.MaxBindings]device.Access{device.ReadWrite},
		Source: fmt.Sprintf(`%s%s alias Flag = u32;
struct Params {
%s}
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> keys: array<Key>;
@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3<u32>) { keys[id.x] = ordered_bits(keys[id.x]); }`,
			from["generated"], from["key.wgsl"], from["common_params.wgsl"]),
	}
}

func checkOrderedBits[W uint32 | uint64](t *testing.T, order keybits.Order) {
	t.Helper()
	random, width := rand.New(rand.NewPCG(1, 2)), keybits.Width[W]()
	sign := W(1) << (width - 1)
	var keys []W
	for bit := range width {
		for _, key := range []W{1 << bit, 1<<bit - 1, keybits.Infinity[W]() ^ 1<<bit, keybits.Infinity[W]() - 1<<bit, W(random.Uint64())} {
			keys = append(keys, key, key^sign)
		}
	}
	ordered := slices.Clone(keys)
	words := driver.WordsOf(ordered)

	dev := vm.New(Config{}.filled().machine())
	kernel, compileErr := dev.Compile(orderedBitsShader(kernels.KeyFormat{Words: width / 32, Float: order.Kind == lanesort.Float}))
	buffer, err := dev.Allocate(len(words))
	if err := errors.Join(compileErr, err); err != nil {
		t.Fatal(err)
	}
	var launch kernels.Launch
	launch.SetOrder(order, width/32)
	step := device.Step{Kernel: kernel, Params: launch.Params, Groups: len(keys)}
	step.Bindings[0] = device.Span{Buffer: buffer, Words: len(words)}
	ctx, all := t.Context(), device.Transfer{Buffer: buffer, Host: words}
	if err := errors.Join(dev.Upload(ctx, all), dev.Run(ctx, []device.Step{step}), dev.Download(ctx, all), dev.Close()); err != nil {
		t.Fatal(err)
	}
	for i, key := range keys {
		// Kernels leave the compared bits where they are.
		if want := keybits.OrderedBits(order, key) << order.SkipLow; ordered[i] != want {
			t.Fatalf("%+v: ordered_bits(%#x) is %#x, want %#x", order, key, ordered[i], want)
		}
	}
}

func TestOrderedBitsMatchTheHost(t *testing.T) {
	for _, order := range []keybits.Order{
		{}, {SkipLow: 5}, {SkipHigh: 24}, {SkipLow: 19, SkipHigh: 12},
		{Kind: lanesort.Signed}, {Kind: lanesort.Float}, {Kind: lanesort.Float, NaNLast: true},
	} {
		for _, order.Descending = range []bool{false, true} {
			checkOrderedBits[uint32](t, order)
			checkOrderedBits[uint64](t, order)
		}
	}
}
