package webgpu_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
)

// The faulty driver fails a submit or poll of a lost device, which would abort.
func TestAnyCallCanDiscoverALoss(t *testing.T) {
	eachRuntimeInChild(t, faultyDriver, func(t *testing.T, runtime webgpu.Runtime) {
		for _, first := range []string{"Compile", "Allocate", "Upload", "Download", "Run", "Wait", "Trim", "Close"} {
			d := webgputest.Open(t, runtime)
			calls, release := everyCall(t, d) // with work in flight
			mend := inject(t, "lost", 0)
			if first != "Close" {
				if err := calls[first](); !errors.Is(err, device.ErrLost) {
					t.Errorf("%s: %v", first, err)
				}
				for name, call := range calls {
					if err := call(); !errors.Is(err, device.ErrLost) {
						t.Errorf("%s after %s: %v", name, first, err)
					}
				}
				release()
			}
			must(t, d.Close())
			mend()
		}
	})
}

func TestOpeningAFailingDevice(t *testing.T) {
	eachRuntimeInChild(t, faultyDriver, func(t *testing.T, runtime webgpu.Runtime) {
		for _, fault := range []string{"lost", "memory", "buffers"} {
			mend := inject(t, fault, 0)
			if _, err := webgpu.Open(webgpu.Options{Runtime: runtime}); !errors.Is(err, webgpu.ErrNoAdapter) {
				t.Errorf("%s: %v", fault, err)
			}
			mend()
		}
		webgputest.Open(t, runtime)
	})
}

func TestFullDeviceRecovers(t *testing.T) {
	eachRuntimeInChild(t, faultyDriver, func(t *testing.T, runtime webgpu.Runtime) {
		const words = 16 << 20 // too many for the runtime's spare memory
		d := webgputest.Open(t, runtime)
		calls, _ := everyCall(t, d)
		mend := inject(t, "memory", 0)
		if _, err := d.Allocate(words); !errors.Is(err, device.ErrOutOfMemory) {
			t.Errorf("got %v", err)
		}
		must(t, calls["Run"]())
		mend()
		_, err := d.Allocate(words)
		must(t, err)
		must(t, calls["Download"]())
	})
}

func TestEachStagingAllocationCanFail(t *testing.T) {
	eachRuntimeInChild(t, faultyDriver, func(t *testing.T, runtime webgpu.Runtime) {
		webgpu.UseTinyChunks(t)
		d := webgputest.Open(t, runtime)
		b := upload(t, d, make([]uint32, 5000))
		for after := 0; ; after++ {
			words, got := randomWords(b.Words()), make([]uint32, b.Words())
			d.Trim()
			mend := inject(t, "buffers", after)
			err := d.Upload(t.Context(), device.Transfer{Buffer: b, Host: words})
			if err == nil {
				err = d.Download(t.Context(), device.Transfer{Buffer: b, Host: got})
			}
			mend()
			if err == nil && slices.Equal(got, words) && after > 1 {
				return
			}
			if !errors.Is(err, device.ErrOutOfMemory) || slices.Max(got) != 0 {
				t.Fatalf("after %d buffers: error %v, and the largest word is %#x", after, err, slices.Max(got))
			}
		}
	})
}

// Parameters go through the runtime's own staging, whose failure the native
// runtime treats as a loss.
func TestParametersCanFailToUpload(t *testing.T) {
	eachRuntimeInChild(t, faultyDriver, func(t *testing.T, runtime webgpu.Runtime) {
		d := webgputest.Open(t, runtime)
		src, want := randomWords(10), randomWords(10)
		k, srcBuffer, dstBuffer := compile(t, d, mix), upload(t, d, src), upload(t, d, want)
		run := func(add uint32) error {
			return d.Run(t.Context(), []device.Step{mixStep(k, dstBuffer, srcBuffer, add)})
		}
		must(t, run(1))
		mend := inject(t, "buffers", 0)
		err := run(2)
		mend()
		if errors.Is(err, device.ErrLost) {
			return
		}
		if !errors.Is(err, device.ErrOutOfMemory) {
			t.Fatalf("got %v", err)
		}
		must(t, run(2))
		mixOnHost(want, src, 1)
		mixOnHost(want, src, 2)
		expect(t, d, dstBuffer, want)
	})
}
