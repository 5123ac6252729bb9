package webgpu

import (
	"context"
	_ "embed"
	"errors"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
)

//go:embed probe.wgsl
var probeSource string

const (
	probeThreads = 256
	probeWords   = 4 // per thread: reported width, counted width, ballot's width, lane

	narrowestSubgroup, widestSubgroup = 4, 128 // WebGPU's bounds
)

// probeSubgroups returns the width that a small kernel ran at, or 0 if its
// subgroups were not what they claimed to be.
func (d *Device) probeSubgroups() (int, error) {
	kernel, err := d.Compile(&device.Shader{
		Name: "subgroup probe", Source: probeSource, Bindings: [device.MaxBindings]device.Access{device.ReadWrite},
	})
	if errors.Is(err, device.ErrLost) || errors.Is(err, device.ErrOutOfMemory) {
		return 0, err
	} else if err != nil {
		return 0, nil // a driver that cannot compile subgroup operations still runs the rest
	}
	defer kernel.Release()
	seen := make([]uint32, probeThreads*probeWords)
	buffer, err := d.Allocate(len(seen))
	if err != nil {
		return 0, err
	}
	defer buffer.Release()

	step := device.Step{Kernel: kernel, Groups: 1}
	step.Bindings[0] = device.Span{Buffer: buffer, Words: len(seen)}
	if err := d.Run(context.Background(), []device.Step{step}); err != nil {
		return 0, err
	}
	if err := d.Download(context.Background(), device.Transfer{Buffer: buffer, Host: seen}); err != nil {
		return 0, err
	}
	return provenWidth(seen), nil
}

// provenWidth returns the width that all the probe's threads agree on, if every
// subgroup was full, and otherwise 0.
func provenWidth(seen []uint32) int {
	width := seen[0]
	if width < narrowestSubgroup || width > widestSubgroup || bits.OnesCount32(width) != 1 {
		return 0
	}
	var uses [widestSubgroup]uint32
	for thread := range slices.Chunk(seen, probeWords) {
		lane := thread[3]
		if thread[0] != width || thread[1] != width || thread[2] != width || lane >= width {
			return 0
		}
		if uses[lane]++; uses[lane] > probeThreads/width {
			return 0
		}
	}
	return int(width)
}

// subgroupRange returns the widths that any kernel may be given. Only a browser
// reports them, and one probe does not bound them: some drivers choose for each
// pipeline.
func (a adapter) subgroupRange(probed int) (narrowest, widest int) {
	if probed == 0 {
		return 0, 0
	}
	if a.SubgroupMin > 0 {
		return min(a.SubgroupMin, probed), max(a.SubgroupMax, probed)
	}
	switch a.vendor() {
	case device.NVIDIA, device.Apple:
		narrowest, widest = 32, 32
	case device.AMD:
		narrowest, widest = 32, 64
	case device.Intel:
		narrowest, widest = 8, 32
	case device.Mesa: // lavapipe has one vector width per process
		narrowest, widest = probed, probed
	default:
		narrowest, widest = narrowestSubgroup, widestSubgroup
	}
	return min(narrowest, probed), max(widest, probed)
}
