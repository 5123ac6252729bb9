// Package cogent sorts the buffers of a program that already uses
// github.com/cogentcore/webgpu v0.23.0, on that program's own device.
//
// The program lends its device to [New] and its buffers to [Lend]. A [Plan] then
// records each sort as one compute pass in the program's command encoder, between
// the pass that makes the keys and the one that draws them. Nothing is read back,
// and no sort runs until the program submits. Only making a Plan uses the queue:
// it submits a probe of each new kernel, and polls the device until that is done.
//
// Calls are safe for concurrent use with one another. They use the device's error
// scopes, which goroutines share, so a goroutine that uses the device directly at
// the same moment may be handed the wrong errors.
//
// Like the module that it serves, the package needs cgo. Without it, it is empty.
package cogent
