package memory

import (
	"fmt"
	"runtime"
	"unsafe"
)

// MaxHeap is the largest Region that is not worth a mapping.
const MaxHeap = 1 << 20

// A Region is memory outside the Go heap. The collector lets garbage grow as
// large as the live heap, so a buffer there would cost its size twice, and
// could not be given back at once.
type Region struct {
	// Bytes is aligned for any word. It may be used only until Free, and while
	// the Region is reachable.
	Bytes []byte

	mapped  bool
	cleanup runtime.Cleanup
}

// Map returns a Region of n bytes.
func Map(n int) (*Region, error) {
	if n <= MaxHeap {
		return &Region{Bytes: allocate(n)}, nil
	}
	b, err := mapPages(n)
	if err != nil {
		return nil, fmt.Errorf("taking %d MiB of memory: %w", n>>20, err)
	}
	r := &Region{Bytes: b, mapped: true}
	r.cleanup = runtime.AddCleanup(r, unmapPages, b)
	return r, nil
}

// Free gives the memory back. It does nothing to a nil or freed Region.
func (r *Region) Free() {
	if r == nil {
		return
	}
	if r.mapped {
		r.cleanup.Stop()
		unmapPages(r.Bytes)
	}
	*r = Region{}
}

func allocate(n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&make([]uint64, n/8+1)[0])), n)
}
