// Package native loads wgpu-native 27 at run time, without cgo. Its struct
// layouts are those of webgpu-headers at commit bac5208.
package native

// PathVariable is the environment variable that names the library's file.
const PathVariable = "LANESORT_WGPU_NATIVE"
