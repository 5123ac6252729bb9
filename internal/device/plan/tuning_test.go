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

// checkLimits also checks that the kernels that rank are those that p.Tuning describes.
func checkLimits(t rapid.TB, p *plan.Plan, info device.Info) {
	t.Helper()
	checkTile := func(k kernels.RankedTile) {
		if k.WorkgroupSize != p.Tuning.WorkgroupSize || k.KeysPerThread != p.Tuning.KeysPerThread || k.Ranking != p.Tuning.Ranking {
			t.Fatalf("%+v is reported as %+v", k, p.Tuning)
		}
		if k.Ranking == job.Ballot && (k.SubgroupMin != info.SubgroupMin || k.SubgroupMax != info.SubgroupMax || k.WorkgroupSize%k.SubgroupMax != 0) {
			t.Fatalf("%+v does not serve the subgroups of %+v", k, info)
		}
	}
	for _, step := range p.Steps {
		switch k := step.Kernel.(type) {
		case kernels.OneSweep:
			checkTile(k.Tile)
		case kernels.PartitionScatter:
			checkTile(k.Tile)
		case kernels.Finish:
			if keys := k.Block.KeysPerThread; k.Block.Tile() > 1<<15 || keys%2 == 0 || keys < 3 || keys > 31 {
				t.Fatalf("%+v cannot finish", k)
			}
		}
		needs, limits := kernels.NeedsOf(step.Kernel), info.Limits
		if needs.WorkgroupSize > limits.WorkgroupSize || needs.WorkgroupBytes > limits.WorkgroupBytes || step.Groups > limits.DispatchGroups {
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
	want := job.Ballot
	if info.Vendor == device.NVIDIA {
		want = job.Atomic
	} else if info.SubgroupMax == 0 {
		want = job.Barrier
	}
	p, err := plan.Build(plan.Shape{Op: job.OpSort, N: 1 << 24, KeyWords: keyWords, ValueWords: valueWords}, info, job.Tuning{})
	if err != nil {
		t.Fatalf("%+v: %v", info, err)
	}
	checkLimits(t, p, info)
	const worthwhileTile = 512
	got := p.Tuning
	if got.Algorithm != job.Hybrid && keyWords == 2 || got.Ranking != want || got.WorkgroupSize*got.KeysPerThread < worthwhileTile {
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
		Ranking:       draw.From(t, "Ranking", 0, 0, 0, job.Ballot, job.Ballot, job.Barrier, job.Atomic, job.Atomic+1),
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
		tuning.Ranking = map[string]job.Ranking{"Ballot": job.Ballot, "Barrier": job.Barrier, "Atomic": job.Atomic}[value]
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

// Several fields can be wrong at once, but none is refused again once corrected.
func TestRefusalsSayWhatWorks(t *testing.T) {
	draw.Check(t, 1, 1500, func(t *rapid.T) {
		info, shape, tuning := drawAdapter(t), drawShape(t), drawTuning(t)
		corrected := map[string]bool{}
		p, err := plan.Build(shape, info, tuning)
		for ; err != nil; p, err = plan.Build(shape, info, tuning) {
			t.Logf("%+v: %v", tuning, err)
			field := follow(t, &tuning, err)
			if corrected[field] {
				t.Fatalf("the %s that was said to work does not", field)
			}
			corrected[field] = true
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
	pass := kernels.OneSweep{Digits: kernels.Digits{Key: kernels.KeyFormat{Words: shape.KeyWords}}, ValueWords: shape.ValueWords}
	for ranking, lanes := range map[job.Ranking][2]int{job.Barrier: {}, job.Atomic: {}, job.Ballot: {info.SubgroupMin, info.SubgroupMax}} {
		tile := kernels.RankedTile{Ranking: ranking, KeysPerThread: cmp.Or(asked.KeysPerThread, 1), SubgroupMin: lanes[0], SubgroupMax: lanes[1]}
		step := max(32, lanes[1])
		for tile.WorkgroupSize = step; tile.WorkgroupSize <= info.Limits.WorkgroupSize; tile.WorkgroupSize += step {
			isAsked := cmp.Or(asked.Ranking, ranking) == ranking && cmp.Or(asked.WorkgroupSize, tile.WorkgroupSize) == tile.WorkgroupSize
			exists := (lanes[1] > 0) == (ranking == job.Ballot) && tile.KeysPerThread > 0 && tile.KeysPerThread <= math.MaxUint16/tile.WorkgroupSize
			if pass.Tile = tile; isAsked && exists && kernels.WorkgroupBytes(pass) <= info.Limits.WorkgroupBytes {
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
