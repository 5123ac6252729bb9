//go:build race

package webgpu_test

// The race detector makes sync.Pool drop items.
const raceEnabled = true
