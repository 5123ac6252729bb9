// Package drivertest tests package driver on a given device, so that the
// simulator and both real runtimes pass one suite.
package drivertest

import (
	"cmp"
	"os"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/job"
)

// Run runs the suite on dev, which it leaves open.
func Run(t *testing.T, dev device.Device) {
	b := &suite{dev: dev, kernels: map[string]device.Kernel{}}
	for _, test := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"Whole", b.testWhole},
		{"NothingToCompare", b.testNothingToCompare},
		{"TuningRefusedOnAnyInput", b.testTuningRefusedOnAnyInput},
		{"Portions", b.testPortions},
		{"SortWith", b.testSortWith},
		{"BadComparator", b.testBadComparator},
		{"NoRoom", b.testNoRoom},
		{"Failures", b.testFailures},
		{"SkippedDispatches", b.testSkippedDispatches},
		{"Lock", b.testLock},
		{"Reuse", b.testReuse},
		{"GivesMemoryBack", b.testGivesMemoryBack},
		{"Resident", b.testResident},
		{"Plans", b.testPlans},
		{"HalfTransfers", b.testHalfTransfers},
		{"ResidentAllocations", b.testResidentAllocations},
		{"ResidentMisuse", b.testResidentMisuse},
		{"PlanMisuse", b.testPlanMisuse},
		{"ResidentFailures", b.testResidentFailures},
	} {
		t.Run(test.name, test.run)
	}
}

// open returns a driver on s, until the test ends.
func open(t *testing.T, s *spy, config driver.Config) *driver.Driver {
	t.Helper()
	// Drivers share the device and tests read the spy, so none evicts unasked.
	config.EvictPeriod = cmp.Or(config.EvictPeriod, 24*time.Hour)
	d, err := driver.New(s, config)
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	return d
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// mustSort runs a copy of input, and checks the result.
func mustSort(t *testing.T, d *driver.Driver, input *job.Job) {
	t.Helper()
	j := Clone(input)
	must(t, d.Do(t.Context(), j))
	must(t, Sorted(j, input))
}

// brief reports whether to keep to a few kernels. A software adapter takes about a
// second to compile each, so it gets them all only if LANESORT_TRIALS asks for more.
func (b *suite) brief() bool {
	return testing.Short() || b.dev.Info().Software && os.Getenv("LANESORT_TRIALS") == ""
}

// skipOnSoftware leaves to the simulator a test of the host's side that needs new kernels.
func (b *suite) skipOnSoftware(t *testing.T) {
	t.Helper()
	if b.dev.Info().Software && b.brief() {
		t.Skip("slow on a software adapter; set LANESORT_TRIALS")
	}
}

// someCases returns all the Cases or, to be brief, those of the given names.
func (b *suite) someCases(few ...string) []Case {
	if b.brief() {
		return Pick(few...)
	}
	return Cases
}
