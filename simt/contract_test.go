package simt_test

import (
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/sorttest/contract"
	"github.com/lanesort/lanesort/simt"
)

func TestContract(t *testing.T) {
	contract.Run(t, 3000, func(t *testing.T) lanesort.Sorter {
		return open(t, simt.Config{Limits: simt.Limits{WorkgroupSize: 64}, MaxDeviceBytes: 32 << 10})
	})
}
