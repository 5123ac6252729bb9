package drivertest

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/job"
)

var workgroupSize = regexp.MustCompile(`const WORKGROUP_SIZE: u32 = (\d+)u`)

// largerThan picks the shaders whose workgroups have more invocations than limit.
func largerThan(limit int) func(*device.Shader) bool {
	return func(shader *device.Shader) bool {
		size, _ := strconv.Atoi(workgroupSize.FindStringSubmatch(shader.Source)[1]) // it is all digits
		return size > limit
	}
}

// testSkippedDispatches runs on devices that drop some dispatches without a word.
func (b *suite) testSkippedDispatches(t *testing.T) {
	if b.brief() && b.dev.Info().SubgroupMax == 0 {
		t.Skip("it compiles many kernels, and a device with subgroups runs all of it")
	}
	input := Pick("pairs")[0].Job(300)
	skipping := func(skips func(*device.Shader) bool, tuning job.Tuning) (*driver.Driver, *spy) {
		s := b.spy()
		s.skips, s.info.Limits.WorkgroupSize = skips, 64 // small kernels compile sooner
		return open(t, s, driver.Config{Tuning: tuning}), s
	}
	refuses := func(what string, d *driver.Driver, s *spy) {
		j := Clone(input)
		wantError(t, what, d.Do(t.Context(), j), job.ErrTuning)
		must(t, Equal(j, input))
		clear(s.events)
		wantError(t, what+", again", d.Do(t.Context(), j), job.ErrTuning)
		if len(s.events) > 0 {
			t.Errorf("%s: the second refusal had these events: %v", what, s.events)
		}
	}

	for _, tuning := range []job.Tuning{{KeysPerThread: 1}, {Algorithm: job.OneSweep, KeysPerThread: 1}} {
		d, s := skipping(largerThan(32), tuning)
		mustSort(t, d, input)
		if s.events["skip"] == 0 {
			t.Errorf("%+v: no kernel was large enough to be skipped", tuning)
		}
	}

	d, _ := skipping(largerThan(32), job.Tuning{KeysPerThread: 1})
	sortResident[uint32](t, d, 700, 1, []arrangement{{name: "resident", keysAt: 3, length: 500, count: 333, indirect: true}})

	d, s := skipping(largerThan(32), job.Tuning{BlockSize: 64, KeysPerThread: 1})
	refuses("a size that was asked for", d, s)

	d, s = skipping(largerThan(0), job.Tuning{KeysPerThread: 1})
	refuses("every kernel", d, s)
	_, err := d.NewMemory(t.Context(), 1, 4)
	wantError(t, "clearing a buffer", err, job.ErrTuning)

	if b.dev.Info().SubgroupMax > 0 {
		withSubgroups := func(shader *device.Shader) bool { return shader.Standard() != shader.Source }
		d, s = skipping(withSubgroups, job.Tuning{Algorithm: job.OneSweep, Ranking: job.Ballot, WorkgroupSize: 64, KeysPerThread: 1})
		refuses("the subgroup check", d, s)
	}
}
