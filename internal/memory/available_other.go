//go:build !linux && !darwin && !windows

package memory

func available() int64 { return assumed }
