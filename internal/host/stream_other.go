//go:build !amd64 || purego

package host

func streamRun(dst, src *[runBytes]byte) { *dst = *src }

func streamFence() {}
