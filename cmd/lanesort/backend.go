package main

import (
	"github.com/spf13/pflag"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/measure"
	"github.com/lanesort/lanesort/simt"
)

// gpuFlags choose a GPU.
type gpuFlags struct {
	runtime, adapter string
	allowSoftware    bool
}

func (f *gpuFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.runtime, "runtime", "auto", "the WebGPU runtime: auto, bundled or native")
	flags.StringVar(&f.adapter, "adapter", "", "part of the `name` of the GPU to use")
	flags.BoolVar(&f.allowSoftware, "allow-software", false, "accept a CPU that poses as a GPU, such as lavapipe")
}

func (f *gpuFlags) config() (gpu.Config, error) {
	runtime, err := parseName("--runtime", f.runtime, 0, gpu.Bundled, gpu.Native)
	return gpu.Config{Runtime: runtime, Adapter: f.adapter, AllowSoftware: f.allowSoftware}, err
}

func (f *gpuFlags) openBackend(name string) (lanesort.Sorter, error) {
	config, err := f.config()
	if err != nil {
		return nil, err
	}
	if name, err = parseName("--backend", name, "auto", "cpu", "gpu", "simt"); err != nil {
		return nil, err
	}
	return openSorter(name, config)
}

func openSorter(backend string, config gpu.Config) (lanesort.Sorter, error) {
	switch backend {
	case "auto":
		return gpu.Auto(config), nil
	case "gpu":
		return gpu.New(config)
	case "simt":
		return simt.New(simt.Config{})
	case string(measure.OneCore):
		return cpu.New(cpu.Config{Workers: 1}), nil
	}
	return cpu.New(cpu.Config{}), nil
}

func newBench(config gpu.Config) *measure.Bench {
	return &measure.Bench{
		OpenDevice: func() (device.Device, error) {
			return webgpu.Open(webgpu.Options{
				Runtime: webgpu.Runtime(config.Runtime), Adapter: config.Adapter, AllowSoftware: config.AllowSoftware,
			})
		},
		OpenSorter: func(place measure.Place, tuning lanesort.Tuning) (lanesort.Sorter, error) {
			tuned := config
			tuned.Tuning = tuning
			return openSorter(string(place), tuned)
		},
	}
}
