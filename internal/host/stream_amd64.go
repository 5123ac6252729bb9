//go:build !purego

package host

// streamRun copies src to dst around the caches, if dst is aligned to 16 bytes.
//
//go:noescape
func streamRun(dst, src *[runBytes]byte)

// streamFence orders earlier calls of streamRun before later stores.
func streamFence()
