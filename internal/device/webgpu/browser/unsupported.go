//go:build !js

package browser

import (
	"errors"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// Adapters fails in this build.
func Adapters() ([]api.Adapter, error) {
	return nil, errors.New("the browser's runtime needs GOOS=js GOARCH=wasm")
}
