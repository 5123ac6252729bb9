//go:build !(amd64 || arm64) || purego

package extsort

// prefetch reads the bytes of data at each offset, at reach past it, and halfway
// there, only to bring them into the cache. Its loop is so short that many
// misses are under way at once. The result keeps the compiler from dropping them.
//
//go:noinline
func prefetch(data []byte, offsets []uint32, reach int) (sum byte) {
	last := len(data) - 1
	for _, at := range offsets {
		sum += data[at] + data[min(int(at)+reach/2, last)] + data[min(int(at)+reach, last)]
	}
	return sum
}
