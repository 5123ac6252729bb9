package plan

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/job"
)

// CheckTuning refuses a tuning that no job could run on the device. Build may
// still refuse it for wider keys or values.
func CheckTuning(info device.Info, t job.Tuning) error {
	switch {
	case t.Algorithm > job.Hybrid:
		return refuse("Algorithm", t.Algorithm, "it is not one of the constants", job.OneSweep)
	case t.Ranking > job.Atomic:
		return refuse("Ranking", t.Ranking, "it is not one of the constants", job.Barrier)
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
	if t.Algorithm == job.Merge || t.Algorithm == job.Bitonic {
		t.KeysPerThread = 0 // it sizes their tiles instead
	}
	_, err := chooseTile(info, t, radixDefaultsFor(info, 1, 0).pass)
	return err
}

// asksForRadix reports whether t sets anything that only radix kernels have.
func asksForRadix(t job.Tuning) bool {
	return t.Algorithm == job.OneSweep || t.Algorithm == job.Hybrid || t.Ranking != 0 || t.WorkgroupSize != 0
}

func refuse[T int | job.Algorithm | job.Ranking](field string, value T, why string, works T) error {
	return fmt.Errorf("%w: %s %v: %s; %s %v works", job.ErrTuning, field, value, why, field, works)
}
