//go:build !(cgo && (linux || darwin || windows) && (amd64 || arm64))

package bundled

import (
	"errors"

	"github.com/lanesort/lanesort/internal/device/webgpu/capi"
)

// Load fails in this build.
func Load() (capi.Runtime, error) {
	return nil, errors.New("the bundled runtime is not in this build: it needs CGO_ENABLED=1 and a C compiler, on amd64 or arm64")
}
