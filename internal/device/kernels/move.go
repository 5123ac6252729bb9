package kernels

import "github.com/lanesort/lanesort/internal/device"

// MoveWordsPerThread is how many words a thread of Fill or Copy moves at a time.
const MoveWordsPerThread = 8

// Fill writes an arithmetic progression; with a step of zero it clears.
type Fill struct{ WorkgroupSize int }

// Shader generates the source.
func (f Fill) Shader() *device.Shader { return generate("fill.wgsl", threadDefines(f.WorkgroupSize)) }

// WorkgroupBytes is zero.
func (Fill) WorkgroupBytes() int { return 0 }

// Copy copies words from one buffer to another.
type Copy struct{ WorkgroupSize int }

// Shader generates the source.
func (c Copy) Shader() *device.Shader {
	d := threadDefines(c.WorkgroupSize)
	d.constant("WORDS_PER_THREAD", MoveWordsPerThread)
	return generate("copy.wgsl", d)
}

// WorkgroupBytes is zero.
func (Copy) WorkgroupBytes() int { return 0 }
