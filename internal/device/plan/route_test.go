package plan

import (
	"errors"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

func TestAnUnknownOpIsRefused(t *testing.T) {
	for _, op := range []job.Op{0, 200} {
		_, err := Build(Shape{Op: op, N: 100, KeyWords: 1}, device.Info{Limits: device.Baseline()}, job.Tuning{})
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("Op %d: got %v", op, err)
		}
	}
}

func TestALaunchIsCheckedAgainstItsKernel(t *testing.T) {
	whole := kernels.CopyArgs{WordsIn: 1, WordsOut: 2}
	for _, c := range []struct {
		launch kernels.Launch
		want   string
	}{
		{kernels.Copy{PlainSize: 8}.With(whole), ""},
		{kernels.Copy{PlainSize: 9}.With(whole), "kernel copy needs 512 invocations"},
		{kernels.Copy{PlainSize: 8}.With(kernels.CopyArgs{WordsIn: 1}), "kernel copy no buffer for words_out"},
	} {
		if err := checkLaunch(&c.launch, device.Baseline()); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.launch.Kernel, err, c.want)
		}
	}
}
