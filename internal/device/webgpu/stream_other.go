//go:build !amd64 || purego

package webgpu

func stream(dst, src []uint32) { copy(dst, src) }
