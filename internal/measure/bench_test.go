package measure

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/job"
)

func runAll(t *testing.T, b *Bench, spec string, tunings ...job.Tuning) (results []Result) {
	t.Helper()
	for _, row := range parse(t, spec) {
		if err := b.Run(t.Context(), row, tunings, func(r Result) { results = append(results, r) }); err != nil {
			t.Fatal(err)
		}
	}
	return results
}

// A lazyDevice drops the last of several steps.
type lazyDevice struct{ device.Device }

func (d lazyDevice) Run(ctx context.Context, steps []device.Step) error {
	return d.Device.Run(ctx, steps[:max(len(steps)-1, 1)])
}

func TestDeviceRows(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles kernels")
	}
	dev := webgputest.Open(t, webgpu.Runtime(0))
	b := &Bench{OpenDevice: func() (device.Device, error) { return dev, nil }, EachStep: true}
	small := job.Tuning{WorkgroupSize: 64, BlockSize: 32, KeysPerThread: 2}
	for _, spec := range []string{"copy,keys,pairs,split:300", "perm2:few:columns:3x70", "topk=9:bf16:normal:3x71", "uuid,struct:few:300"} {
		for _, r := range runAll(t, b, spec, small) {
			if r.Seconds <= 0 || r.Latency <= 0 || r.Wrong+r.Refused != "" || (len(r.Steps) == 0) != (r.Row.Work == Copy) ||
				slices.ContainsFunc(r.Steps, func(s StepTime) bool { return s.Kernel == "" }) {
				t.Errorf("%+v", r)
			}
		}
	}
	if r := runAll(t, b, "merge:300", job.Tuning{BlockSize: 3})[0]; !strings.Contains(r.Refused, "BlockSize") || r.Seconds != 0 {
		t.Errorf("a block of 3 gives %+v", r)
	}
	b.recorder.Device, b.EachStep = lazyDevice{dev}, false
	for _, r := range runAll(t, b, "pairs,perm:300", small) {
		if r.Wrong == "" || r.Seconds != 0 {
			t.Errorf("an unfinished sort gives %+v", r)
		}
	}
}

// Sorted keys take a fraction of the time, and would pass the check.
func TestEachTimedCallStartsFromTheInput(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles kernels")
	}
	b := &Bench{recorder: newRecorder(webgputest.Open(t, webgpu.Runtime(0)))}
	s, err := b.openSorter(OnDevice, job.Tuning{BlockSize: 32, KeysPerThread: 2})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := gpu.NewPlan[uint32](s.(*gpu.Sorter), 4)
	if err != nil {
		t.Fatal(err)
	}
	keys, counts := []uint32{4, 3, 2, 1}, []int{4, 2}
	r := &residence{ctx: t.Context(), recorder: b.recorder, sorter: s.(*gpu.Sorter)}
	k := inPlace(r, keys)
	_, err = residentSort{b.recorder, t.Context(), func(ctx context.Context) error {
		defer func() { counts = counts[1:] }()
		return plan.Sort(ctx, k, counts[0])
	}}.run(true, true, len(counts))
	err = errors.Join(err, r.download())
	if want := []uint32{3, 4, 2, 1}; err != nil || !slices.Equal(keys, want) {
		t.Errorf("got %v and %v, want %v", keys, err, want)
	}
}

type idleSorter struct{ lanesort.Sorter }

func (idleSorter) Do(context.Context, *job.Job) error { return nil }

func hostBench(t *testing.T) *Bench {
	b := &Bench{OpenSorter: func(place Place, _ job.Tuning) (lanesort.Sorter, error) {
		if place == OneCore {
			return idleSorter{cpu.New(cpu.Config{})}, nil
		}
		return cpu.New(cpu.Config{}), nil
	}}
	t.Cleanup(func() { _ = b.Close() })
	return b
}

func TestHostRowsHaveTheirPeers(t *testing.T) {
	b := hostBench(t)
	for spec, peer := range map[string]string{
		"cpu:1000": "slices.Sort", "cpu:topk=9:2x500": "perm", "cpu:pairs:1000": "", "cpu:f16:1000": "f32", "cpu:uuid:1000": "slices.SortFunc",
	} {
		if r := runAll(t, b, spec)[0]; r.Peer != peer || r.Seconds <= 0 || (r.PeerSeconds > 0) != (peer != "") {
			t.Errorf("%s gives %+v", spec, r)
		}
	}
	if r := runAll(t, b, "cpu1:1000")[0]; r.Wrong == "" {
		t.Errorf("a sorter that does nothing gives %+v", r)
	}
}

func TestCheckSuffixes(t *testing.T) {
	text, array := []byte("banana"), []int32{5, 3, 1, 0, 4, 2}
	if err := checkSuffixes(text, array); err != nil {
		t.Error(err)
	}
	eachSpoiled(array, func() {
		if !errors.Is(checkSuffixes(text, array), ErrWrong) {
			t.Errorf("accepted %v", array)
		}
	})
}
