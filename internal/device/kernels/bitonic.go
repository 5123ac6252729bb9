package kernels

import "github.com/lanesort/lanesort/internal/device"

// BitonicTile takes the steps of a bitonic network that stay within a tile,
// whose size must be a power of two.
type BitonicTile struct{ Sort }

// Shader generates the source.
func (b BitonicTile) Shader() *device.Shader {
	d := b.defines(!b.Elements.Numbered)
	d.constant("COMPARATORS_PER_THREAD", (b.Block.KeysPerThread+1)/2)
	return generate("bitonic_tile.wgsl", d)
}

// WorkgroupBytes is the tile.
func (b BitonicTile) WorkgroupBytes() int { return b.Elements.StagingBytes(b.Block.Tile()) }

// BitonicStep takes one step that spans tiles, on Indirect elements.
type BitonicStep struct{ Sort }

// Shader generates the source.
func (b BitonicStep) Shader() *device.Shader { return generate("bitonic_step.wgsl", b.defines(false)) }

// WorkgroupBytes is zero.
func (BitonicStep) WorkgroupBytes() int { return 0 }

// Gather copies elements in the order of their indices, one for each thread.
type Gather struct{ Words, WorkgroupSize int }

// Shader generates the source.
func (g Gather) Shader() *device.Shader {
	d := threadDefines(g.WorkgroupSize)
	d.wordsAlias("Element", g.Words)
	return generate("gather.wgsl", d)
}

// WorkgroupBytes is zero.
func (Gather) WorkgroupBytes() int { return 0 }

// threadDefines serves kernels whose threads work alone.
func threadDefines(workgroupSize int) *defines {
	d := newDefines()
	d.constant("WORKGROUP_SIZE", workgroupSize)
	return d
}
