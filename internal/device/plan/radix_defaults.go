package plan

import (
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/job"
)

// A tileShape is where the search for a tile that fits the device begins.
type tileShape struct {
	ranking       job.Ranking
	threads, keys int
	persistent    bool
}

// mostProcessors covers the largest of NVIDIA's GPUs, whose count WebGPU does not
// tell. On smaller ones the spare persistent workgroups find no tile.
const mostProcessors = 192

// radixDefaults are the choices for one vendor and element.
type radixDefaults struct {
	pass, smallPass, finish tileShape
	// The number of keys from which each is the faster: radix than merge sort,
	// pass than smallPass, and Hybrid than OneSweep.
	radixFrom, passFrom, hybridFrom int
}

func radixDefaultsFor(vendor device.Vendor, keyWords, valueWords int) radixDefaults {
	wide := max(keyWords, valueWords) > 1
	switch vendor {
	case device.NVIDIA:
		return nvidiaDefaults[element{wide, valueWords > 0}]
	case device.Mesa:
		return lavapipeDefaults
	}
	return unmeasuredDefaults[wide]
}

type element struct {
	wide     bool // keys or values of 64 bits
	carrying bool // values
}

// nvidiaDefaults are from lanesort probe and lanesort bench on an H200. Its
// processors seem to run one workgroup of these sizes at a time, so tiles are as large as
// workgroup memory and registers allow, and persistent.
var nvidiaDefaults = map[element]radixDefaults{
	{}:                           nvidia(22, tileShape{threads: 512, keys: 21}, 3<<19),
	{carrying: true}:             nvidia(22, tileShape{threads: 768, keys: 15}, 1<<18),
	{wide: true}:                 nvidia(19, tileShape{threads: 768, keys: 15}, 3<<18),
	{wide: true, carrying: true}: nvidia(15, tileShape{threads: 768, keys: 15}, 1<<19),
}

func nvidia(keys int, finish tileShape, radixFrom int) radixDefaults {
	return radixDefaults{
		pass:       tileShape{ranking: job.Barrier, threads: 512, keys: keys, persistent: true},
		smallPass:  tileShape{ranking: job.Barrier, threads: 512, keys: 8},
		finish:     finish,
		radixFrom:  radixFrom,
		passFrom:   1 << 21,
		hybridFrom: 3 << 18,
	}
}

// lavapipeDefaults favour short kernels: it takes longer to compile one than to
// run it. Persistent workgroups would pass its limit on a loop's iterations.
var lavapipeDefaults = modest(4, 5)

// unmeasuredDefaults, by whether elements are wide, serve every other vendor.
var unmeasuredDefaults = map[bool]radixDefaults{false: modest(11, 13), true: modest(7, 13)}

// modest tiles leave a thread's keys in registers, and take ballots where there are any.
func modest(keys, finishKeys int) radixDefaults {
	pass := tileShape{ranking: job.Ballot, threads: 256, keys: keys}
	return radixDefaults{pass: pass, smallPass: pass, finish: tileShape{threads: 256, keys: finishKeys}, radixFrom: 1 << 16, hybridFrom: 1 << 21}
}
