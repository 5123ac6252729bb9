package extsort

// Runs are taken out of the page cache behind the writer and the reader. Those then reuse
// the same memory, where they would otherwise push out all else that the machine has cached.
const (
	extentBytes   = 4 << 20 // of a stripe, which go to the disk together
	mostEvictions = 8
	forgetBytes   = 256 << 10
)

// evict sends the extents that a stripe has completed to the disk, in the background.
// What a slow disk cannot take at once stays cached, so no write waits for this.
func (s *store) evict(from *stripe) {
	for int64(len(from.evicted)) < from.size/extentBytes {
		file, at, now := from.file, int64(len(from.evicted))*extentBytes, s.evictions.Load() < mostEvictions
		if from.evicted = append(from.evicted, now); now {
			s.evictions.Add(1)
			s.tasks.Go(func() {
				defer s.evictions.Add(-1)
				writeBack(file, at, extentBytes)
				uncache(file, at, extentBytes)
			})
		}
	}
}

// forget follows a read from at to end, of a part that begins at start. It passes over
// extents that were never evicted, since they would first be written for nothing.
func (s *stripe) forget(start, at, end int64) {
	if extent := at / extentBytes; at/forgetBytes != end/forgetBytes && extent < int64(len(s.evicted)) && s.evicted[extent] {
		start = max(start, extent*extentBytes)
		uncache(s.file, start, end/forgetBytes*forgetBytes-start)
	}
}
