package arrowsort_test

import (
	"testing"

	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
)

// A Sorter from gpu.New never hands a job to the CPU.
func TestGPU(t *testing.T) {
	s, err := gpu.New(gpu.Config{AllowSoftware: true})
	webgputest.Check(t, err)
	defer s.Close()
	checkEveryType(t, s, 3000)
}
