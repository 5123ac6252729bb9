//go:build !(amd64 || arm64) || purego

package compare

import "unsafe"

func prefetchThrough(unsafe.Pointer, int, int) {}
