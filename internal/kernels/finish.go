package kernels

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/device"
)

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
	MaxFinishKeysPerThread = 32
)

// Cuts divides runs among the workgroups of Finish.
type Cuts struct{ Key KeyFormat }

// WorkgroupBytes is zero.
func (Cuts) WorkgroupBytes() int { return 0 }

// Shader generates the source.
func (c Cuts) Shader() *device.Shader {
	return generate("cuts.wgsl", Digits{Key: c.Key}.defines(CutsWorkgroupSize))
}

// Finish sorts runs that fit in workgroup memory.
type Finish struct {
	Key           KeyFormat
	ValueWords    int
	WorkgroupSize int // a power of two
	KeysPerThread int
	Persistent    bool // as in OneSweep
}

// Tile returns the most keys that a workgroup sorts.
func (f Finish) Tile() int { return f.WorkgroupSize * f.KeysPerThread }

// binsPerThread is a power of two, so that a bin is the leading bits of a number.
func (f Finish) binsPerThread() int { return max(1<<(bits.Len(uint(f.KeysPerThread))-1), 2) }

func (f Finish) stagingWords() int {
	return f.WorkgroupSize * max(f.KeysPerThread, f.binsPerThread()+1)
}

// WorkgroupBytes covers staging, the threads' starts, the flag for giving up, the
// ticket and the scan.
func (f Finish) WorkgroupBytes() int {
	ticket := 0
	if f.Persistent {
		ticket = 1
	}
	return workgroupBytes(f.stagingWords(), f.WorkgroupSize, 1, ticket) + scanBytes(f.WorkgroupSize)
}

// Shader generates the source.
func (f Finish) Shader() *device.Shader {
	bins := f.binsPerThread()
	d := Digits{Key: f.Key}.defines(f.WorkgroupSize)
	defineValues(d, f.ValueWords)
	defineScan(d, f.WorkgroupSize)
	d.constant("KEYS_PER_THREAD", f.KeysPerThread)
	d.constant("TILE_KEYS", f.Tile())
	d.constant("STAGING_WORDS", f.stagingWords())
	d.constant("BIN_BITS", bits.Len(uint(bins*f.WorkgroupSize))-1)
	d.constant("BINS_PER_THREAD", bins)
	d.constant("COUNTERS_PER_THREAD", bins+1)
	d.constant("BATCH_BINS", min(bins, 4))
	d.constant("SMALL_BIN", 4)
	d.flag("PERSISTENT", f.Persistent)
	return generate("finish.wgsl", d)
}
