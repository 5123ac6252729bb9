//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package cogent_test

import (
	"errors"
	"fmt"
	"log"
	"runtime/debug"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu/cogent"
)

// A renderer orders its splats back to front. Culling has left four of five, and
// only the device knows that.
func Example() {
	adapter, device, err := openDevice()
	check(err)
	depthBuffer, err := newBuffer(device, []float32{2.5, 9, 0.5, 4, 100})
	check(err)
	splatBuffer, err := newBuffer(device, []uint32{0, 1, 2, 3, 4})
	check(err)
	countBuffer, err := newBuffer(device, []uint32{4})
	check(err)

	// Once: lend the device and the buffers, and plan for the most splats.
	sorter, err := cogent.New(device, cogent.Config{Adapter: adapter})
	check(err)
	depths, err := cogent.Lend[float32](sorter, depthBuffer)
	check(err)
	splats, err := cogent.Lend[uint32](sorter, splatBuffer)
	check(err)
	visible, err := cogent.Lend[uint32](sorter, countBuffer)
	check(err)
	plan, err := cogent.NewPairsPlan[float32, uint32](sorter, depths.Len(), lanesort.Descending())
	check(err)

	// Every frame: record the sort after culling and before drawing.
	encoder, err := device.CreateCommandEncoder(nil)
	check(err)
	check(plan.RecordIndirect(encoder, depths, splats, visible))
	check(submit(device, encoder))
	encoder.Release()

	order, err := readBack[uint32](device, splatBuffer)
	check(err)
	fmt.Println(order) // [1 3 0 2 4]
	check(sorter.Close())
}

// The rest is the renderer's own code.

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

var createInstance = wgpu.CreateInstance

func openDevice() (*wgpu.Adapter, *wgpu.Device, error) {
	instance := createInstance(nil)
	defer instance.Release()
	adapter, err := instance.RequestAdapter(nil)
	if err != nil {
		return nil, nil, err
	}
	device, err := adapter.RequestDevice(nil)
	return adapter, device, err
}

func newBuffer[T any](device *wgpu.Device, data []T) (*wgpu.Buffer, error) {
	return device.CreateBufferInit(&wgpu.BufferInitDescriptor{
		Contents: wgpu.ToBytes(data),
		Usage:    wgpu.BufferUsageStorage | wgpu.BufferUsageCopySrc | wgpu.BufferUsageCopyDst,
	})
}

func submit(device *wgpu.Device, encoder *wgpu.CommandEncoder) error {
	commands, err := encoder.Finish(nil)
	if err != nil {
		return err
	}
	defer commands.Release()
	queue := device.GetQueue()
	defer queue.Release()
	queue.Submit(commands)
	return nil
}

func readBack[T any](device *wgpu.Device, buffer *wgpu.Buffer) ([]T, error) {
	size := buffer.GetSize()
	staging, err := device.CreateBuffer(&wgpu.BufferDescriptor{Size: size, Usage: wgpu.BufferUsageMapRead | wgpu.BufferUsageCopyDst})
	if err != nil {
		return nil, err
	}
	defer staging.Release()
	encoder, err := device.CreateCommandEncoder(nil)
	if err != nil {
		return nil, err
	}
	defer encoder.Release()
	if err := errors.Join(encoder.CopyBufferToBuffer(buffer, 0, staging, 0, size), submit(device, encoder)); err != nil {
		return nil, err
	}
	// MapAsync does not keep its callback alive, so hold off the collector.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	status := wgpu.BufferMapAsyncStatusUnknown
	if err := staging.MapAsync(wgpu.MapModeRead, 0, size, func(s wgpu.BufferMapAsyncStatus) { status = s }); err != nil {
		return nil, err
	}
	device.Poll(true, nil)
	if status != wgpu.BufferMapAsyncStatusSuccess {
		return nil, fmt.Errorf("mapping: %v", status)
	}
	return append([]T(nil), wgpu.FromBytes[T](staging.GetMappedRange(0, uint(size)))...), nil
}
