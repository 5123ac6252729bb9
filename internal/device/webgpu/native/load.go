//go:build (linux || darwin) && !android && !ios && (amd64 || arm64)

package native

import (
	"cmp"
	"fmt"
	"os"
	"runtime"

	"github.com/ebitengine/purego"

	"github.com/lanesort/lanesort/internal/device/webgpu/capi"
)

// Struct layouts and feature numbers move between major versions.
const majorVersion = 27

// Load opens the library named by [PathVariable], or else the one on the
// system's library path.
func Load() (capi.Runtime, error) {
	name := "libwgpu_native.so"
	if runtime.GOOS == "darwin" {
		name = "libwgpu_native.dylib"
	}
	path := cmp.Or(os.Getenv(PathVariable), name)
	lib, err := load(path)
	if err != nil {
		return nil, fmt.Errorf("the native runtime did not load (%w): install wgpu-native %d, from conda-forge or its releases, and set %s to the path of %s",
			err, majorVersion, PathVariable, name)
	}
	return lib, nil
}

func load(path string) (*library, error) {
	// The reason for a failure belongs to the thread, and purego fetches it in a second call.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, err
	}
	find := func(symbol string) uintptr {
		address, missing := purego.Dlsym(handle, symbol)
		err = cmp.Or(err, missing)
		return address
	}
	getVersion := find("wgpuGetVersion")
	if err != nil {
		return nil, err
	}
	version, _, _ := purego.SyscallN(getVersion)
	if major := uint32(version) >> 24; major != majorVersion {
		return nil, fmt.Errorf("%s is version %d", path, major)
	}

	lib := &library{revision: revision{String: viewOf, WGSLSource: 2, UniformBinding: 2}}
	for _, symbol := range capi.Symbols {
		lib.procs = append(lib.procs, find(symbol))
	}
	lib.hasFeature = find("wgpuAdapterHasFeature")
	requestDevice, mapAsync, freeInfo := find("wgpuAdapterRequestDevice"), find("wgpuBufferMapAsync"), find("wgpuAdapterInfoFreeMembers")
	if err != nil {
		return nil, err
	}
	purego.RegisterFunc(&lib.requestDevice, requestDevice)
	purego.RegisterFunc(&lib.mapAsync, mapAsync)
	purego.RegisterFunc(&lib.freeInfo, freeInfo)
	lib.registerCallbacks()
	return lib, nil
}
