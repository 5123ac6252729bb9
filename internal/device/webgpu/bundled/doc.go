// Package bundled is the wgpu-native that github.com/cogentcore/webgpu v0.23.0
// links statically.
//
// It calls that archive directly. The module's Go wrappers allocate on every
// call, give C a Go pointer that nothing keeps alive when mapping a buffer, and
// create the instance from uninitialised memory.
package bundled
