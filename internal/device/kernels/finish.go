package kernels

import "math/bits"

const (
	// CutsWorkgroupSize is the number of tiles that a workgroup of Cuts bounds.
	CutsWorkgroupSize = RadixLanes
	// MinFinishShare bounds the number of finishing tiles: they start no closer
	// than their capacity divided by it.
	MinFinishShare = 4
	// MaxFinishTile is what the position in a tag can count.
	MaxFinishTile = 1 << 14
	// MaxFinishKeysPerThread keeps a thread's loops, over the largest bins that
	// it accepts, under the 65,535 iterations after which older lavapipe stops.
	MaxFinishKeysPerThread = 31
	// MinFinishKeysPerThread leaves a block two halves.
	MinFinishKeysPerThread = 3
)

// smallBin is the most keys in a bin that tags order without a loop. With a key to
// a bin on average, one key in 300 has more company.
const smallBin = 5

// Cuts divides runs among the workgroups of Finish.
type Cuts struct{ Digits Digits }

func (c Cuts) define(d *defines) { c.Digits.define(d, CutsWorkgroupSize) }

// Finish sorts runs that fit in workgroup memory.
type Finish struct {
	Digits        Digits
	ValueWords    int
	WorkgroupSize int
	KeysPerThread int  // odd, and at least MinFinishKeysPerThread
	Bare          bool // 32-bit keys alone, which tie only when their bits are the same
	Persistent    bool // as in OneSweep
}

// Tile returns the most keys that a workgroup sorts.
func (f Finish) Tile() int { return f.WorkgroupSize * f.KeysPerThread }

// binsPerThread is odd. Tags are fastest with a key to a bin, while blocks sort
// several as fast as one.
func (f Finish) binsPerThread() int {
	if f.Bare {
		return f.KeysPerThread/3 | 1
	}
	return f.KeysPerThread
}

func (f Finish) define(d *defines) {
	f.Digits.define(d, f.WorkgroupSize)
	defineValues(d, f.ValueWords)
	defineScan(d, f.WorkgroupSize)
	d.constant("KEYS_PER_THREAD", f.KeysPerThread)
	d.constant("TILE_KEYS", f.Tile())
	d.constant("BINS_PER_THREAD", f.binsPerThread())
	d.constant("BIN_BITS", bits.Len(uint(f.binsPerThread()*f.WorkgroupSize-1)))
	d.constant("SMALL_BIN", smallBin)
	d.flag("BARE_KEYS", f.Bare)
	d.flag("PERSISTENT", f.Persistent)
}
