package plan

import (
	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
)

// A tileShape is where the search for a tile that fits the device begins.
type tileShape struct {
	ranking       lanesort.Ranking
	threads, keys int
	persistent    bool
}

// persistentWorkgroups is enough to fill the largest GPUs. The spare ones find no tile.
const persistentWorkgroups = 384

// radixDefaults are the choices for one vendor and element.
type radixDefaults struct {
	pass, smallPass, finish tileShape
	// The number of keys from which each is the faster: radix than merge sort,
	// pass than smallPass, and Hybrid than OneSweep.
	radixFrom, passFrom, hybridFrom int
}

type radixCase struct {
	vendor   device.Vendor
	wide     bool // keys or values of 64 bits
	carrying bool // values
}

// nvidia's rows are from `lanesort probe` and `lanesort bench` on an H100, and
// radixFrom on an H200.
var measuredRadixDefaults = map[radixCase]radixDefaults{
	{device.NVIDIA, false, false}: {tileShape{lanesort.Barrier, 512, 22, true}, tileShape{lanesort.Barrier, 256, 8, false}, tileShape{0, 512, 20, true}, 1 << 17, 1 << 10, 1 << 22},
	{device.NVIDIA, false, true}:  {tileShape{lanesort.Barrier, 512, 16, true}, tileShape{lanesort.Barrier, 256, 8, false}, tileShape{0, 512, 16, true}, 1 << 17, 1 << 10, 1 << 22},
	{device.NVIDIA, true, false}:  {tileShape{lanesort.Barrier, 512, 11, true}, tileShape{lanesort.Barrier, 256, 8, false}, tileShape{0, 512, 16, true}, 1 << 17, 1 << 10, 1 << 17},
	{device.NVIDIA, true, true}:   {tileShape{lanesort.Barrier, 512, 11, true}, tileShape{lanesort.Barrier, 256, 8, false}, tileShape{0, 512, 16, true}, 1 << 17, 1 << 10, 1 << 17},
}

func radixDefaultsFor(vendor device.Vendor, keyWords, valueWords int) radixDefaults {
	wide := max(keyWords, valueWords) > 1
	if defaults, ok := measuredRadixDefaults[radixCase{vendor, wide, valueWords > 0}]; ok {
		return defaults
	}
	// No other vendor has been measured. These tiles are modest, since a thread's
	// keys must stay in registers, and take ballots where there are any.
	pass := tileShape{lanesort.Ballot, 256, 11, false}
	if wide {
		pass.keys = 7
	}
	return radixDefaults{pass: pass, smallPass: pass, finish: tileShape{0, 256, 12, false}, radixFrom: 1 << 16, hybridFrom: 1 << 21}
}
