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

const (
	// mostProcessors covers the largest of NVIDIA's GPUs, whose count WebGPU does not
	// tell. On smaller ones the spare persistent workgroups find no tile.
	mostProcessors = 192
	// hybridAboveBits is the most compared bits that OneSweep's passes sort faster.
	hybridAboveBits = 24
)

// radixDefaults are the choices for one vendor and element.
type radixDefaults struct {
	pass, smallPass tileShape // of OneSweep
	// Those of Hybrid. The last two have an odd number of keys, under 32.
	scatter, sample, finish tileShape
	// The number of keys from which each is the faster: radix than merge sort, pass
	// than smallPass, Hybrid than OneSweep, and a finish of twice the threads.
	radixFrom, passFrom, hybridFrom, largeFinishFrom int
}

func radixDefaultsFor(info device.Info, keyWords, valueWords int) radixDefaults {
	switch {
	case info.Vendor == device.NVIDIA && !info.SlowCompiler: // FXC takes half a minute over its tiles
		return nvidiaDefaults[element{keyWords, valueWords}]
	case info.Vendor == device.Mesa:
		return lavapipeDefaults
	}
	defaults := unmeasuredDefaults[max(keyWords, valueWords)]
	defaults.hybridFrom = unmeasuredDefaults[keyWords].hybridFrom
	return defaults
}

type element struct{ keyWords, valueWords int }

// nvidiaDefaults are from lanesort bench on an H200. Under Vulkan the workgroups on one of
// its processors share 48 KiB. Hybrid's kernels take half, so that one hides the other's
// waits. OneSweep's look-back costs more the more tiles there are, so it takes all.
var nvidiaDefaults = map[element]radixDefaults{
	{1, 0}: nvidia(21, 256, 20, 21, 3<<19, 1<<23),
	{1, 1}: nvidia(22, 512, 20, 11, 1<<18, never),
	{1, 2}: nvidia(15, 512, 20, 11, 1<<19, 1<<22),
	{2, 0}: nvidia(19, 256, 20, 11, 3<<18, 5<<18),
	{2, 1}: nvidia(15, 512, 20, 11, 1<<19, 1<<20),
	{2, 2}: nvidia(15, 512, 16, 11, 1<<19, 1<<20),
}

const never = MaxKeys + 1

func nvidia(passKeys, scatterThreads, scatterKeys, finishKeys, radixFrom, hybridFrom int) radixDefaults {
	return radixDefaults{
		pass:      tileShape{ranking: job.Atomic, threads: 512, keys: passKeys, persistent: true},
		smallPass: tileShape{ranking: job.Atomic, threads: 512, keys: 8},
		scatter:   tileShape{ranking: job.Atomic, threads: scatterThreads, keys: scatterKeys},
		sample:    tileShape{threads: 384, keys: 7},
		finish:    tileShape{threads: 256, keys: finishKeys},
		radixFrom: radixFrom, passFrom: 1 << 21, hybridFrom: hybridFrom,
		largeFinishFrom: 11 * finishKeys << 20, // where two levels would no longer do
	}
}

// lavapipeDefaults favour short kernels: it takes longer to compile one than to
// run it. Persistent workgroups would pass its limit on a loop's iterations.
var lavapipeDefaults = modest(4, 4, 5, 1<<21)

// unmeasuredDefaults, by the words of a key, serve every other vendor, and D3D12.
// With more keys in the finish, FXC takes over 15 s.
var unmeasuredDefaults = map[int]radixDefaults{1: modest(11, 12, 7, never), 2: modest(7, 12, 5, 1<<21)}

// modest tiles leave a thread's keys in registers, and take ballots where there are any.
func modest(passKeys, scatterKeys, finishKeys, hybridFrom int) radixDefaults {
	pass, finish := tileShape{ranking: job.Ballot, threads: 256, keys: passKeys}, tileShape{threads: 256, keys: finishKeys}
	return radixDefaults{
		pass: pass, smallPass: pass, scatter: tileShape{ranking: job.Ballot, threads: 256, keys: scatterKeys}, sample: finish, finish: finish,
		radixFrom: 1 << 16, hybridFrom: hybridFrom, largeFinishFrom: never,
	}
}
