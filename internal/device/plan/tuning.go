package plan

import (
	"fmt"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
)

// CheckTuning refuses a tuning that no job could run on the device. Build may
// still refuse it for wider keys or values.
func CheckTuning(info device.Info, t lanesort.Tuning) error {
	switch {
	case t.Algorithm > lanesort.Hybrid:
		return refuse("Algorithm", t.Algorithm, "it is not one of the constants", lanesort.OneSweep)
	case t.Ranking > lanesort.Barrier:
		return refuse("Ranking", t.Ranking, "it is not one of the constants", lanesort.Barrier)
	case t.KeysPerThread < 0:
		return refuse("KeysPerThread", t.KeysPerThread, "the least is 1", 1)
	}
	if t.BlockSize != 0 {
		if err := checkBlockSize(t.BlockSize, info.Limits); err != nil {
			return err
		}
	}
	if !asksForRadix(t) {
		return nil
	}
	if t.Algorithm == lanesort.Merge || t.Algorithm == lanesort.Bitonic {
		t.KeysPerThread = 0 // it sizes their tiles instead
	}
	narrowest := kernels.OneSweep{Digits: kernels.Digits{Key: kernels.KeyFormat{Words: 1}}}
	_, err := choosePass(narrowest, info, t, radixDefaultsFor(info.Vendor, 1, 0).pass)
	return err
}

// asksForRadix reports whether t sets anything that only radix kernels have.
func asksForRadix(t lanesort.Tuning) bool {
	return t.Algorithm == lanesort.OneSweep || t.Algorithm == lanesort.Hybrid || t.Ranking != 0 || t.WorkgroupSize != 0
}

func refuse[T int | lanesort.Algorithm | lanesort.Ranking](field string, value T, why string, works T) error {
	return fmt.Errorf("%w: %s %v: %s; %s %v works", lanesort.ErrTuning, field, value, why, field, works)
}
