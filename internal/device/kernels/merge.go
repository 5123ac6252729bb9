package kernels

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
)

// MergeTile sorts the pieces of slices that each tile holds.
type MergeTile struct{ Sort }

// Shader generates the source.
func (m MergeTile) Shader() *device.Shader {
	d := m.defines(!m.Elements.Numbered)
	defineSortHeld(d, m.Block.KeysPerThread)
	return generate("merge_tile.wgsl", d)
}

// WorkgroupBytes is the tile.
func (m MergeTile) WorkgroupBytes() int { return m.Elements.StagingBytes(m.Block.Tile()) }

// MergePass merges sorted runs in pairs.
type MergePass struct {
	Sort
	// Probes is how many threads search for the ends of a tile, at most
	// Block.Size. With none, MergeSplits has found them.
	Probes int
}

// Shader generates the source.
func (m MergePass) Shader() *device.Shader {
	d := m.defines(false)
	d.constant("PROBES", m.Probes)
	d.flag("SEARCHES", m.Probes > 0)
	return generate("merge_pass.wgsl", d)
}

// WorkgroupBytes is the tile, and any search for its ends.
func (m MergePass) WorkgroupBytes() int {
	bytes := m.Elements.StagingBytes(m.Block.Tile())
	if m.Probes > 0 {
		bytes += MergeSplits(m).WorkgroupBytes()
	}
	return bytes
}

// MergeSplits is a MergePass's search alone, in workgroups of Probes threads.
type MergeSplits MergePass

// Shader generates the source.
func (m MergeSplits) Shader() *device.Shader {
	d := m.defines(false)
	d.constant("PROBES", m.Probes)
	return generate("merge_splits.wgsl", d)
}

// WorkgroupBytes is the two ends.
func (MergeSplits) WorkgroupBytes() int { return workgroupBytes(2) }

// defineSortHeld declares sort_held, which sorts a thread's n items by calling order_held.
func defineSortHeld(d *defines, n int) {
	d.header = append(d.header, "fn sort_held() {")
	for _, places := range sortingNetwork(n) {
		d.header = append(d.header, fmt.Sprintf("    order_held(%du, %du);", places[0], places[1]))
	}
	d.header = append(d.header, "}")
}

// sortingNetwork returns the comparators of Batcher's odd-even merge sort of n
// items: those of the next power of two that stay within n.
func sortingNetwork(n int) (comparators [][2]int) {
	for run := 1; run < n; run *= 2 {
		for distance := run; distance > 0; distance /= 2 {
			for i := range n - distance {
				j := i + distance
				// The first step joins the runs; later ones, odd stretches to the next.
				if i/(2*run) == j/(2*run) && (distance == run || i&distance != 0) {
					comparators = append(comparators, [2]int{i, j})
				}
			}
		}
	}
	return comparators
}
