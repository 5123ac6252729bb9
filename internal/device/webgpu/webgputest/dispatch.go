package webgputest

import (
	"errors"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
)

// Dispatch runs a shader once, with a storage buffer for each slice from
// @binding(1), and reads them all back.
func Dispatch(tb testing.TB, d device.Device, shader *device.Shader, groups int, params device.Params, data ...[]uint32) error {
	tb.Helper()
	kernel, err := d.Compile(shader)
	if err != nil {
		return err
	}
	defer kernel.Release()
	step := device.Step{Kernel: kernel, Params: params, Groups: groups}
	var transfers []device.Transfer
	for i, words := range data {
		buffer, err := d.Allocate(len(words))
		if err != nil {
			return err
		}
		defer buffer.Release()
		step.Bindings[i] = device.Span{Buffer: buffer, Words: len(words)}
		transfers = append(transfers, device.Transfer{Buffer: buffer, Host: words})
	}
	ctx := tb.Context()
	return errors.Join(d.Upload(ctx, transfers...), d.Run(ctx, []device.Step{step}), d.Download(ctx, transfers...))
}
