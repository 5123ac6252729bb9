package vm

import (
	"errors"

	"github.com/lanesort/lanesort/internal/wgsl"
)

// A kernel is Code, loaded on one device.
type kernel struct {
	*Code
	device      *Device // nil once released
	invocations int     // in a workgroup
	lanes       layout
	shared      []uint32 // the shared registers, each as wide as a subgroup
}

// A workgroup's z has a limit of its own, which is the same on nearly every device.
const maxWorkgroupDepth = 64

// Admit refuses code that a device of this Config cannot run. Any error is a [*Fault].
func (c *Config) Admit(code *Code) error {
	limits, size, entry := c.Info.Limits, code.WorkgroupSize, []Site{code.SourceSite(code.Line)}
	switch {
	case max(size[0], size[1], size[2]) > limits.WorkgroupSize || size[0]*size[1]*size[2] > limits.WorkgroupSize:
		return code.fault(LimitExceeded, entry, "a workgroup of %d x %d x %d invocations, where the limit is %d in all",
			size[0], size[1], size[2], limits.WorkgroupSize)
	case size[2] > maxWorkgroupDepth:
		return code.fault(LimitExceeded, entry, "a workgroup's z is %d, where the limit is %d", size[2], maxWorkgroupDepth)
	case code.SubgroupSize != 0 && (code.SubgroupSize < MinWidth || code.SubgroupSize > MaxWidth):
		return code.fault(LimitExceeded, entry, "@subgroup_size(%d), where a subgroup has %d to %d lanes", code.SubgroupSize, MinWidth, MaxWidth)
	case code.WorkgroupBytes > limits.WorkgroupBytes:
		return code.fault(LimitExceeded, entry, "%d bytes of workgroup memory, where the limit is %d", code.WorkgroupBytes, limits.WorkgroupBytes)
	case code.subgroupLine > 0 && c.Quirk == NoSubgroups:
		return code.Refusal(&wgsl.Error{Line: code.subgroupLine, Message: "the device has no subgroups"})
	case code.hazard != nil && c.Strict:
		return code.Refusal(code.hazard)
	}
	return nil
}

// AdmitSubgroupSize refuses code that demands a width outside those that the device reports.
func (c *Config) AdmitSubgroupSize(code *Code) error {
	if size := code.SubgroupSize; size != 0 && (size < c.Info.SubgroupMin || size > c.Info.SubgroupMax) {
		return code.fault(LimitExceeded, []Site{code.SourceSite(code.Line)},
			"@subgroup_size(%d), where the device has %d to %d lanes", size, c.Info.SubgroupMin, c.Info.SubgroupMax)
	}
	return nil
}

// Refusal turns an error of package wgsl into a [*Fault].
func (s Source) Refusal(err error) error {
	refusal, ok := errors.AsType[*wgsl.Error](err)
	if !ok {
		return err
	}
	if refusal.Line == 0 {
		return s.fault(InvalidDispatch, nil, "%s", refusal.Message)
	}
	return s.fault(InvalidShader, []Site{s.SourceSite(refusal.Line)}, "%s", refusal.Message)
}

// load takes code that has been admitted.
func (d *Device) load(code *Code) *kernel {
	size := code.WorkgroupSize
	k := &kernel{Code: code, device: d, invocations: size[0] * size[1] * size[2]}
	config := d.config
	if code.SubgroupSize != 0 {
		config.Width = code.SubgroupSize
		if config.Quirk != InterleavedLanes { // such subgroups are full, and report their size
			config.Quirk = NoQuirk
		}
	}
	k.lanes = newLayout(config, k.invocations)
	k.shared = make([]uint32, len(code.Shared)*config.Width)
	for i, word := range code.Shared {
		k.share(^wgsl.Reg(i), word)
	}
	return k
}

func (k *kernel) share(r wgsl.Reg, word uint32) {
	fill(k.shared[int(^r)*k.lanes.width:][:k.lanes.width], word)
}
