//go:build !race

package webgpu_test

const raceEnabled = false
