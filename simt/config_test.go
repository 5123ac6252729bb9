package simt_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/simt"
)

func TestBadConfigIsRefused(t *testing.T) {
	for _, test := range []struct {
		config simt.Config
		cause  string
	}{
		{simt.Config{SubgroupWidth: 2}, "SubgroupWidth 2"},
		{simt.Config{SubgroupWidth: 24}, "SubgroupWidth 24"},
		{simt.Config{SubgroupWidth: 256}, "SubgroupWidth 256"},
		{simt.Config{SubgroupWidth: -32}, "SubgroupWidth -32"},
		{simt.Config{SubgroupWidth: 128, Quirk: simt.MisreportedWidth}, "at most 64"},
		{simt.Config{Schedule: 9}, "Schedule(9)"},
		{simt.Config{Quirk: 9}, "Quirk(9)"},
		{simt.Config{Limits: simt.Limits{SubgroupMin: 32, SubgroupMax: 8}}, "32 to 8"},
		{simt.Config{Limits: simt.Limits{SubgroupMin: 8}}, "8 to 0"},
		{simt.Config{Limits: simt.Limits{WorkgroupSize: 2048}}, "WorkgroupSize 2048"},
		{simt.Config{Limits: simt.Limits{BindingAlign: 6}}, "BindingAlign 6"},
		{simt.Config{Limits: simt.Limits{DispatchGroups: -1}}, "DispatchGroups:-1"},
		{simt.Config{StepBudget: -1}, "StepBudget -1"},
		{simt.Config{MaxDeviceBytes: -1}, "MaxDeviceBytes"},
		{simt.Config{Fail: simt.Failures{Transfer: -1}}, "Transfer:-1"},
	} {
		if _, err := simt.New(test.config); !errors.Is(err, lanesort.ErrInvalid) || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("got %v, want ErrInvalid for %s", err, test.cause)
		}
	}
	if _, err := simt.New(simt.Config{Tuning: lanesort.Tuning{BlockSize: 96}}); !errors.Is(err, lanesort.ErrTuning) {
		t.Errorf("got %v, want ErrTuning", err)
	}
}

func TestInfo(t *testing.T) {
	for _, test := range []struct {
		config      simt.Config
		device      string
		least, most int
	}{
		{simt.Config{}, "WebGPU baseline", 32, 32},
		{simt.Config{SubgroupWidth: 4}, "WebGPU baseline", 4, 4},
		{simt.Config{SubgroupWidth: 16, Limits: simt.Intel()}, "Intel", 8, 32},
		{simt.Config{SubgroupWidth: 16, Quirk: simt.MisreportedWidth}, "WebGPU baseline", 32, 32},
		{simt.Config{Limits: simt.Apple(), Quirk: simt.NoSubgroups}, "Apple", 0, 0},
	} {
		want := lanesort.Info{Backend: "simt", Device: test.device, SubgroupMin: test.least, SubgroupMax: test.most}
		if got := open(t, test.config).Info(); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

// Each call that a sort makes on the device fails in turn.
func TestEveryFailureIsReported(t *testing.T) {
	input := random[int32](100)
	config := simt.Config{Tuning: oneSweep(lanesort.Ballot, 32, 2)}
	calls := mustSort(t, config, sortPairs[uint32](input))
	for _, kind := range []struct {
		name  string
		calls int
		fail  func(n int) simt.Failures
		want  error // nil for any error
	}{
		{"compilation", calls.Compilations, func(n int) simt.Failures { return simt.Failures{Compilation: n} }, nil},
		{"allocation", calls.Allocations, func(n int) simt.Failures { return simt.Failures{Allocation: n} }, device.ErrOutOfMemory},
		{"transfer", calls.Transfers, func(n int) simt.Failures { return simt.Failures{Transfer: n} }, nil},
		{"dispatch", calls.Dispatches, func(n int) simt.Failures { return simt.Failures{Dispatch: n} }, nil},
		{"loss", calls.Compilations + calls.Allocations + calls.Transfers + calls.Dispatches,
			func(n int) simt.Failures { return simt.Failures{DeviceLoss: n} }, device.ErrLost},
	} {
		t.Run(kind.name, func(t *testing.T) {
			failed, stride := 0, 1
			if testing.Short() {
				stride = 7
			}
			for n := kind.calls; n > 0; n -= stride {
				config.Fail = kind.fail(n)
				s := open(t, config)
				keys, values := slices.Clone(input), count[uint32](len(input))
				err := lanesort.Pairs(t.Context(), s, keys, values)
				switch {
				case err == nil: // the driver may get round a failure, but not wrongly
					err = verify(nil, input, keys, values)
				case kind.want != nil && !errors.Is(err, kind.want):
				case !slices.Equal(keys, input) || !slices.IsSorted(values):
					err = errors.New("the data has changed")
				default:
					failed++
					if err = sortPairs[uint32](input)(t.Context(), s); config.Fail.DeviceLoss > 0 && errors.Is(err, device.ErrLost) {
						err = nil
					}
				}
				if err != nil {
					t.Fatalf("%+v: %v", config.Fail, err)
				}
				if bytes := s.Stats().DeviceBytes; bytes != 0 {
					t.Fatalf("%+v: %d bytes were left on the device", config.Fail, bytes)
				}
			}
			if failed == 0 {
				t.Errorf("none of %d failures gave an error", kind.calls)
			}
		})
	}
}

func TestFailedDispatchIsNoSilentZeros(t *testing.T) {
	err := sortPerm(random[int32](1000))(t.Context(), open(t, simt.Config{Fail: simt.Failures{Dispatch: 1}}))
	if err == nil || errors.Is(err, errWrong) {
		t.Errorf("got %v, want the dispatch's error", err)
	}
}
