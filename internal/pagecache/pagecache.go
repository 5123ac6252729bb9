// Package pagecache takes long files out of the system's cache, behind their writer and their
// reader. Those then reuse the same memory, where they would otherwise push out all else.
package pagecache

import (
	"os"
	"sync"

	"golang.org/x/sync/errgroup"
)

const (
	// ExtentBytes of a file go to the disk together.
	ExtentBytes   = 4 << 20
	mostEvictions = 8
	forgetBytes   = 256 << 10
)

// An Evictor sends extents to the disk in the background. The zero value is ready.
type Evictor struct {
	tasks errgroup.Group
	limit sync.Once
}

// A Trail says of each whole extent of a file whether it has been evicted.
type Trail []bool

// Evict takes the extents that a file has completed by growing to size. What a slow disk
// cannot take at once stays cached, so no write waits for this.
func (e *Evictor) Evict(file *os.File, trail *Trail, size int64) {
	e.limit.Do(func() { e.tasks.SetLimit(mostEvictions) })
	for int64(len(*trail)) < size/ExtentBytes {
		at := int64(len(*trail)) * ExtentBytes
		*trail = append(*trail, e.tasks.TryGo(func() error {
			defer uncache(file, at, ExtentBytes)
			return writeBack(file, at, ExtentBytes)
		}))
	}
}

// Wait returns the first failure to write an extent, which the file's own Sync would no longer report.
func (e *Evictor) Wait() error { return e.tasks.Wait() }

// Forget follows a read from at to end, by a reader that began at start. It passes over
// extents that were never evicted, since they would first be written for nothing.
func (t Trail) Forget(file *os.File, start, at, end int64) {
	if extent := at / ExtentBytes; at/forgetBytes != end/forgetBytes && extent < int64(len(t)) && t[extent] {
		start = max(start, extent*ExtentBytes)
		uncache(file, start, end/forgetBytes*forgetBytes-start)
	}
}
