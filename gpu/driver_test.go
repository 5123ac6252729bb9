package gpu_test

import (
	"testing"

	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
)

func TestDriver(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		drivertest.Run(t, webgputest.Open(t, runtime))
	})
}
