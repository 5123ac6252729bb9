package plan

import (
	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/kernels"
)

var (
	mergePassBlockSize = 256
	probesInPass       = 64
	probesAhead        = 16
	searchAheadFrom    = 1024
)

// defaultBlock returns the block for s where workgroup memory is no constraint.
func defaultBlock(info device.Info, algorithm lanesort.Algorithm, s sorting) kernels.Block {
	switch {
	case algorithm == lanesort.Bitonic:
		return kernels.Block{Size: 256, KeysPerThread: 4}
	case info.Vendor == device.NVIDIA && !s.elements.LongKeys:
		return kernels.Block{Size: 256, KeysPerThread: 15}
	}
	return kernels.Block{Size: 256, KeysPerThread: 7}
}
