package kernels

import "github.com/lanesort/lanesort/internal/device"

// The shape of Fill and Copy, which stride over any length with any grid.
const (
	MoveWorkgroupSize  = 64
	MoveWordsPerThread = 8
)

// Fill writes an arithmetic progression; with a step of zero it clears.
type Fill struct{}

// Shader generates the source.
func (Fill) Shader() *device.Shader { return generate("fill.wgsl", moveDefines()) }

// WorkgroupBytes is zero.
func (Fill) WorkgroupBytes() int { return 0 }

// Copy copies words from one buffer to another.
type Copy struct{}

// Shader generates the source.
func (Copy) Shader() *device.Shader { return generate("copy.wgsl", moveDefines()) }

// WorkgroupBytes is zero.
func (Copy) WorkgroupBytes() int { return 0 }

func moveDefines() *defines {
	d := newDefines()
	d.constant("WORKGROUP_SIZE", MoveWorkgroupSize)
	d.constant("WORDS_PER_THREAD", MoveWordsPerThread)
	return d
}
