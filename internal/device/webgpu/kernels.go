package webgpu

import (
	"context"
	"fmt"
	"strings"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

type kernel struct {
	owner            *Device
	name             string
	pipeline, layout api.Handle // pipeline is zero once released
	bindings         [device.MaxBindings]device.Access
}

// Compile builds a pipeline with an explicit layout, so that the shader need
// not use all its bindings.
func (d *Device) Compile(shader *device.Shader) (device.Kernel, error) {
	kernels, err := d.CompileAll([]*device.Shader{shader})
	if err != nil {
		return nil, err
	}
	return kernels[0], nil
}

// CompileAll implements device.ParallelCompiler.
func (d *Device) CompileAll(shaders []*device.Shader) ([]device.Kernel, error) {
	if err := d.enter(context.Background()); err != nil {
		return nil, err
	}
	defer d.c.Leave()
	var names []string
	var layouts []api.Handle
	for _, shader := range shaders {
		if shader == nil || shader.Source == "" || strings.ContainsRune(shader.Source, 0) {
			return nil, fmt.Errorf("%w: a shader's source is empty or holds a NUL", errInvalid)
		}
		layout, err := d.layout(shader.Bindings)
		if err != nil {
			return nil, err
		}
		names, layouts = append(names, shader.Name), append(layouts, layout)
	}
	pipelines, err := d.c.NewPipelines(shaders, layouts)
	if err != nil {
		return nil, fmt.Errorf("compiling %s: %w", strings.Join(names, ", "), err)
	}
	kernels := make([]device.Kernel, len(shaders))
	for i, shader := range shaders {
		k := &kernel{owner: d, name: shader.Name, pipeline: pipelines[i], layout: layouts[i], bindings: shader.Bindings}
		kernels[i], d.kernels[k] = k, struct{}{}
	}
	return kernels, nil
}

func (d *Device) layout(bindings [device.MaxBindings]device.Access) (api.Handle, error) {
	if layout, known := d.layouts[bindings]; known {
		return layout, nil
	}
	layout, err := d.c.NewLayout(bindings)
	if err == nil {
		d.layouts[bindings] = layout
	}
	return layout, err
}

func (k *kernel) Release() {
	k.owner.c.Release(api.Pipeline, k.pipeline)
	k.pipeline = 0
	delete(k.owner.kernels, k)
}
