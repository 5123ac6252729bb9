//go:build (amd64 || arm64) && !purego

package compare

import "unsafe"

// prefetchThrough starts to bring into the cache what n pointers point at, which lie
// stride bytes apart from first. There is at least one, and they need not be valid.
//
//go:noescape
func prefetchThrough(first unsafe.Pointer, stride, n int)
