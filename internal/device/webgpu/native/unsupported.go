//go:build !((linux || darwin) && !android && !ios && (amd64 || arm64))

package native

import (
	"errors"

	"github.com/lanesort/lanesort/internal/device/webgpu/capi"
)

// Load fails on this platform.
func Load() (capi.Runtime, error) {
	return nil, errors.New("the native runtime needs Linux or macOS on amd64 or arm64")
}
