package simt

import (
	"testing"

	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

func TestDriver(t *testing.T) {
	// Small workgroups keep the suite's thousands of small jobs quick.
	config := Config{Schedule: Random, Limits: Limits{WorkgroupSize: 64}}.filled()
	drivertest.Run(t, vm.New(config.machine()))
}
