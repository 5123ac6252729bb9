//go:build !amd64 || purego

package hostsort

func streamRun(dst, src *[runBytes]byte) { *dst = *src }

func streamFence() {}
