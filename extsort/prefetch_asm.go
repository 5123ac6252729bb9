//go:build (amd64 || arm64) && !purego

package extsort

// prefetch starts to bring into the cache the bytes of data at each offset, at
// reach past it, and halfway there. They need not lie within data.
//
//go:noescape
func prefetch(data []byte, offsets []uint32, reach int)
