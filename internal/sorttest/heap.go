package sorttest

import "runtime"

// LiveHeap returns the bytes in use once idle scratch has had time to go.
func LiveHeap() int64 {
	for range 3 {
		runtime.GC()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
