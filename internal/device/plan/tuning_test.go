package plan_test

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/sorttest/draw"
	"github.com/lanesort/lanesort/job"
)

// laneRanges are the subgroup widths that adapters report; the first has none.
var laneRanges = [][2]int{{}, {4, 4}, {8, 8}, {16, 16}, {32, 32}, {64, 64}, {128, 128}, {8, 32}, {32, 64}, {4, 128}}

func adapter(vendor device.Vendor, lanes [2]int, workgroupBytes, workgroupSize int) device.Info {
	info := deviceWith(workgroupBytes, workgroupSize)
	info.Vendor, info.SubgroupMin, info.SubgroupMax = vendor, lanes[0], lanes[1]
	return info
}

// checkLimits also checks that passes are the kernel that p.Tuning describes.
func checkLimits(t rapid.TB, p *plan.Plan, info device.Info) {
	t.Helper()
	for _, step := range p.Steps {
		threads := 0
		switch k := step.Kernel.(type) {
		case kernels.OneSweep:
			threads = k.WorkgroupSize
			if threads != p.Tuning.WorkgroupSize || k.KeysPerThread != p.Tuning.KeysPerThread || k.Ballot() != (p.Tuning.Ranking == job.Ballot) {
				t.Fatalf("%+v is reported as %+v", k, p.Tuning)
			}
			if k.Ballot() && (k.SubgroupMin != info.SubgroupMin || k.SubgroupMax != info.SubgroupMax || threads%k.SubgroupMax != 0) {
				t.Fatalf("%+v does not serve the subgroups of %+v", k, info)
			}
		case kernels.Finish:
			threads = k.WorkgroupSize
			if k.Tile() > kernels.MaxFinishTile || k.KeysPerThread%2 == 0 || k.KeysPerThread < kernels.MinFinishKeysPerThread {
				t.Fatalf("%+v cannot finish", k)
			}
		case kernels.Histogram:
			threads = k.WorkgroupSize
		case kernels.Schedule:
			threads = k.WorkgroupSize
		}
		limits := info.Limits
		if max(threads, p.Tuning.BlockSize) > limits.WorkgroupSize || kernels.WorkgroupBytes(step.Kernel) > limits.WorkgroupBytes || step.Groups > limits.DispatchGroups {
			t.Fatalf("%d workgroups of %#v exceed %+v", step.Groups, step.Kernel, limits)
		}
	}
}

func TestChoiceForEveryAdapter(t *testing.T) {
	for _, vendor := range []device.Vendor{0, device.NVIDIA, device.Mesa} {
		for _, lanes := range laneRanges {
			for _, limits := range [][2]int{{16, 256}, {16, 1024}, {32, 1024}, {48, 1024}} {
				for words := range 6 {
					checkChoice(t, adapter(vendor, lanes, limits[0]<<10, limits[1]), 1+words/3, words%3)
				}
			}
		}
	}
}

func checkChoice(t *testing.T, info device.Info, keyWords, valueWords int) {
	t.Helper()
	// Barrier ranking measured faster on NVIDIA's devices.
	want := job.Ballot
	if info.SubgroupMax == 0 || info.Vendor == device.NVIDIA {
		want = job.Barrier
	}
	p, err := plan.Build(plan.Shape{Op: job.OpSort, N: 1 << 24, KeyWords: keyWords, ValueWords: valueWords}, info, job.Tuning{})
	if err != nil {
		t.Fatalf("%+v: %v", info, err)
	}
	checkLimits(t, p, info)
	const worthwhileTile = 512
	if got := p.Tuning; got.Algorithm != job.Hybrid || got.Ranking != want || got.WorkgroupSize*got.KeysPerThread < worthwhileTile {
		t.Errorf("%+v, %d and %d words: chose %+v", info, keyWords, valueWords, got)
	}
}

func drawAdapter(t *rapid.T) device.Info {
	info := adapter(draw.From(t, "vendor", 0, device.NVIDIA, device.Mesa), draw.From(t, "lanes", laneRanges...),
		draw.From(t, "KiB", 16, 32, 48, 64, 1024)<<10, draw.From(t, "workgroup limit", 256, 1024, 1024, 64, 200))
	info.Limits.DispatchGroups = draw.From(t, "dispatch limit", 65535, 1000)
	return info
}

func drawShape(t *rapid.T) plan.Shape {
	shape := plan.Shape{
		Op: draw.From(t, "op", job.OpSort, job.OpSort, job.OpPerm, job.OpSplit),
		N:  draw.From(t, "keys", 2, 5000, 1<<21), KeyWords: draw.From(t, "key words", 1, 2), ValueWords: draw.Below(t, "value words", 3),
		Order: keybits.Order{Kind: draw.Below(t, "kind", job.Float+1)},
	}
	switch shape.Op {
	case job.OpPerm:
		shape.ValueWords = 1
	case job.OpSplit:
		shape.Splitters = 300
	}
	return shape
}

func drawTuning(t *rapid.T) job.Tuning {
	field := func(name string, step, steps int) int {
		usual := step * (1 + draw.Below(t, name, steps))
		return draw.From(t, name, 0, 0, 0, 0, 0, usual, usual, usual, usual, usual, usual, step, step, usual+1, -usual, math.MaxInt)
	}
	return job.Tuning{
		Algorithm:     draw.Below(t, "Algorithm", job.Hybrid+2),
		Ranking:       draw.From(t, "Ranking", 0, 0, 0, job.Ballot, job.Ballot, job.Barrier, job.Barrier, job.Barrier+1),
		WorkgroupSize: field("WorkgroupSize", 32, draw.From(t, "up to", 8, 40)),
		KeysPerThread: field("KeysPerThread", 1, draw.From(t, "up to", 24, 400)),
		BlockSize:     draw.From(t, "BlockSize", 0, 0, 0, 0, 0, 0, 0, 0, 1, 32, 64, 256, 1024, 4096, 96, -2),
	}
}

var refusal = regexp.MustCompile(`refused: (\w+) \S+: (.*(?:\d|subgroups|constants|power of two).*); (\w+) (\w+) works$`)

// follow checks that a refusal names a field, a limit and a value, and applies it.
func follow(t *rapid.T, tuning *job.Tuning, err error) (field string) {
	parts := refusal.FindStringSubmatch(err.Error())
	if !errors.Is(err, job.ErrTuning) || parts == nil || parts[1] != parts[3] {
		t.Fatalf("%+v: %v", *tuning, err)
	}
	field, value := parts[3], parts[4]
	number, _ := strconv.Atoi(value)
	switch field {
	case "Algorithm":
		tuning.Algorithm = map[string]job.Algorithm{"OneSweep": job.OneSweep, "Merge": job.Merge}[value]
	case "Ranking":
		tuning.Ranking = map[string]job.Ranking{"Ballot": job.Ballot, "Barrier": job.Barrier}[value]
	case "WorkgroupSize":
		tuning.WorkgroupSize = number
	case "KeysPerThread":
		tuning.KeysPerThread = number
	case "BlockSize":
		tuning.BlockSize = number
	}
	if value == "0" {
		t.Fatalf("no value is suggested: %v", err)
	}
	return field
}

// Several fields can be wrong at once, but none is refused again once mended.
func TestRefusalsSayWhatWorks(t *testing.T) {
	draw.Check(t, 1, 1500, func(t *rapid.T) {
		info, shape, tuning := drawAdapter(t), drawShape(t), drawTuning(t)
		mended := map[string]bool{}
		p, err := plan.Build(shape, info, tuning)
		for ; err != nil; p, err = plan.Build(shape, info, tuning) {
			t.Logf("%+v: %v", tuning, err)
			field := follow(t, &tuning, err)
			if mended[field] {
				t.Fatalf("the %s that was said to work does not", field)
			}
			mended[field] = true
		}
		checkLimits(t, p, info)
		got := p.Tuning
		if got.WorkgroupSize != 0 && (cmp.Or(tuning.WorkgroupSize, got.WorkgroupSize) != got.WorkgroupSize || cmp.Or(tuning.Ranking, got.Ranking) != got.Ranking) {
			t.Fatalf("%+v became %+v", tuning, got)
		}
	})
}

// passFits tries every pass that has the fields that are set.
func passFits(shape plan.Shape, info device.Info, asked job.Tuning) bool {
	pass := kernels.OneSweep{
		Digits: kernels.Digits{Key: kernels.KeyFormat{Words: shape.KeyWords}}, ValueWords: shape.ValueWords,
		KeysPerThread: cmp.Or(asked.KeysPerThread, 1),
	}
	for ranking, lanes := range map[job.Ranking][2]int{job.Barrier: {}, job.Ballot: {info.SubgroupMin, info.SubgroupMax}} {
		pass.SubgroupMin, pass.SubgroupMax = lanes[0], lanes[1]
		step := max(32, lanes[1])
		for pass.WorkgroupSize = step; pass.WorkgroupSize <= info.Limits.WorkgroupSize; pass.WorkgroupSize += step {
			isAsked := cmp.Or(asked.Ranking, ranking) == ranking && cmp.Or(asked.WorkgroupSize, pass.WorkgroupSize) == pass.WorkgroupSize
			exists := pass.Ballot() == (ranking == job.Ballot) && pass.KeysPerThread > 0 && pass.KeysPerThread <= math.MaxUint16/pass.WorkgroupSize
			if isAsked && exists && kernels.WorkgroupBytes(pass) <= info.Limits.WorkgroupBytes {
				return true
			}
		}
	}
	return false
}

func TestRadixTuningIsAcceptedExactlyWhenItFits(t *testing.T) {
	draw.Check(t, 1, 5000, func(t *rapid.T) {
		info, shape, tuning := drawAdapter(t), drawShape(t), drawTuning(t)
		tuning.Algorithm, tuning.BlockSize = draw.From(t, "radix", job.OneSweep, job.Hybrid), 0
		p, err := plan.Build(shape, info, tuning)
		if fits := passFits(shape, info, tuning); fits != (err == nil) {
			t.Fatalf("%+v fits: %v, but the error is %v", tuning, fits, err)
		}
		if err == nil && cmp.Or(tuning.KeysPerThread, p.Tuning.KeysPerThread) != p.Tuning.KeysPerThread {
			t.Fatalf("%+v became %+v", tuning, p.Tuning)
		}
	})
}
