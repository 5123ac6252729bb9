package fuzz

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/sorttest/draw"
)

// checkSeeded is draw.Check where compare returns its differential, and enough of those
// must have done their job for the test to mean anything.
func checkSeeded(t *testing.T, seed, checks int, compare func(*rapid.T) *differential) {
	ran, agreed := 0, 0
	draw.Check(t, seed, checks, func(t *rapid.T) {
		ran++
		agreed += min(compare(t).agreed, 1)
	})
	t.Logf("%d of %d cases ran on the device", agreed, ran)
	if 3*agreed < ran && ran >= 10 { // -short leaves too few to judge
		t.Error("too many cases were refused or trivial")
	}
}

func verifyCase(t *rapid.T, m machine, p *differential) *differential {
	if err := m.cases().Draw(t, "case").Verify(t.Context(), p); err != nil {
		t.Fatal(err)
	}
	return p
}

func onSimulator(t *rapid.T) *differential {
	m := machines.Draw(t, "machine")
	return verifyCase(t, m, m.differential(t))
}

func TestCPUAndSimulatorAgree(t *testing.T) { checkSeeded(t, 1, 200, onSimulator) }

// The GPU takes the simulator's tuning. Each case compiles its own kernels, which
// is slow on a software adapter, so there are few.
func TestAllThreeAgree(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		_, err := gpu.Adapters(gpu.Runtime(runtime))
		webgputest.Check(t, err)
		checkSeeded(t, 1000*int(runtime), 10, func(t *rapid.T) *differential {
			m := machines.Draw(t, "machine")
			p := m.differential(t)
			mayRefuse := func(_ *lanesort.Job, err error) bool {
				return m.Tuning != lanesort.Tuning{} && errors.Is(err, lanesort.ErrTuning)
			}
			s, err := gpu.New(gpu.Config{Runtime: gpu.Runtime(runtime), AllowSoftware: true, Tuning: m.Tuning})
			switch {
			case err == nil:
				p.peers = append(p.peers, peer{s, mayRefuse})
			case mayRefuse(nil, err):
				return new(differential)
			default:
				t.Fatal(err)
			}
			return verifyCase(t, m, p)
		})
	})
}
