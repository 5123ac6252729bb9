package kernels

import "github.com/lanesort/lanesort/internal/device"

// TopChampions deals slices out to heats and finds the best key of each.
type TopChampions struct {
	Key           KeyFormat
	WorkgroupSize int
}

// Shader generates the source.
func (t TopChampions) Shader() *device.Shader {
	d := threadDefines(t.WorkgroupSize)
	Elements{Key: t.Key, ValueWords: 1}.define(d, false)
	d.constant("LOADS_IN_FLIGHT", 8)
	return generate("top_champions.wgsl", d)
}

// WorkgroupBytes is zero.
func (TopChampions) WorkgroupBytes() int { return 0 }

// TopFinalists lists the members of the best heats.
type TopFinalists struct{ WorkgroupSize int }

// Shader generates the source.
func (t TopFinalists) Shader() *device.Shader {
	return generate("top_finalists.wgsl", threadDefines(t.WorkgroupSize))
}

// WorkgroupBytes is zero.
func (TopFinalists) WorkgroupBytes() int { return 0 }

// TopWinners writes the first indices of each sorted slice.
type TopWinners struct{ WorkgroupSize int }

// Shader generates the source.
func (t TopWinners) Shader() *device.Shader {
	return generate("top_winners.wgsl", threadDefines(t.WorkgroupSize))
}

// WorkgroupBytes is zero.
func (TopWinners) WorkgroupBytes() int { return 0 }
