package kernels

import "github.com/lanesort/lanesort/internal/device"

// Clamp copies one word, or a limit if that is smaller.
type Clamp struct{}

// Shader generates the source.
func (Clamp) Shader() *device.Shader { return generate("clamp.wgsl", newDefines()) }

// WorkgroupBytes is zero.
func (Clamp) WorkgroupBytes() int { return 0 }
