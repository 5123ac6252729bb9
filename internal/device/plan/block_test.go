package plan_test

import (
	"errors"
	"regexp"
	"strconv"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

func deviceWith(workgroupBytes, workgroupSize int) device.Info {
	info := device.Info{Limits: device.Baseline()}
	info.Limits.WorkgroupBytes, info.Limits.WorkgroupSize, info.Limits.BindingBytes = workgroupBytes, workgroupSize, 1<<31-4
	return info
}

// shapeOfItems returns a long sort whose items have that many words.
func shapeOfItems(words int) plan.Shape {
	return plan.Shape{Op: job.OpSort, N: 1 << 18, KeyWords: max(words-1, 1), ValueWords: min(words-1, 1)}
}

var blockAdvice = regexp.MustCompile(`; (BlockSize|KeysPerThread) (\d+) works$`)

func TestBlocksFitOrAreRefusedWithAdvice(t *testing.T) {
	for _, info := range []device.Info{deviceWith(1<<10, 64), deviceWith(16<<10, 256), deviceWith(48<<10, 1024), deviceWith(1<<20, 2048)} {
		for words := 1; words <= 3; words++ {
			for _, size := range []int{-1, 0, 1, 3, 64, 96, 256, 1024, 2048, 4096} {
				for _, keys := range []int{0, 1, 4, 12, 16, 33, 64, 65} {
					checkBlock(t, info, words, job.Tuning{Algorithm: job.Merge, BlockSize: size, KeysPerThread: keys})
				}
			}
		}
	}
}

func checkBlock(t *testing.T, info device.Info, words int, asked job.Tuning) {
	t.Helper()
	size, tile := asked.BlockSize, max(asked.BlockSize, 1)*max(asked.KeysPerThread, 1)
	fits := size&(size-1) == 0 && size <= info.Limits.WorkgroupSize && asked.KeysPerThread <= 64 &&
		4*words*tile <= info.Limits.WorkgroupBytes && tile <= 1<<16
	p, err := plan.Build(shapeOfItems(words), info, asked)
	if (err == nil) != fits {
		t.Fatalf("%+v, %d words, %+v: error %v", asked, words, info.Limits, err)
	}
	if fits {
		if size != 0 && p.Tuning.BlockSize != size || asked.KeysPerThread != 0 && p.Tuning.KeysPerThread != asked.KeysPerThread {
			t.Errorf("%+v became %+v", asked, p.Tuning)
		}
		return
	}
	// Each field can be wrong on its own, and then both together.
	for tuning, tries := asked, 0; err != nil; tries++ {
		advice := blockAdvice.FindStringSubmatch(err.Error())
		if !errors.Is(err, job.ErrTuning) || advice == nil || tries == 3 {
			t.Fatalf("%+v, %d words, %+v: %v", asked, words, info.Limits, err)
		}
		if value, _ := strconv.Atoi(advice[2]); advice[1] == "BlockSize" {
			tuning.BlockSize = value
		} else {
			tuning.KeysPerThread = value
		}
		_, err = plan.Build(shapeOfItems(words), info, tuning)
	}
}

func TestDefaultBlockShrinksForWideItems(t *testing.T) {
	blockSize := func(words int) int {
		p, err := plan.Build(shapeOfItems(words), deviceWith(16<<10, 256), job.Tuning{Algorithm: job.Merge})
		if err != nil {
			t.Fatal(err)
		}
		return p.Tuning.BlockSize
	}
	if narrow, wide := blockSize(1), blockSize(3); narrow != 256 || wide >= narrow {
		t.Errorf("BlockSize is %d for one word and %d for three", narrow, wide)
	}
}

func TestSoftwareRefusesKeysThatWouldOutrunItsLoops(t *testing.T) {
	info, shape := deviceWith(32<<10, 1024), plan.Shape{Op: job.OpPerm, N: 5000, KeyWords: 1000, ValueWords: 1}
	if _, err := plan.Build(shape, info, job.Tuning{}); err != nil {
		t.Errorf("on hardware: %v", err)
	}
	info.Software = true
	if _, err := plan.Build(shape, info, job.Tuning{}); !errors.Is(err, job.ErrTooLarge) {
		t.Errorf("on software: %v", err)
	}
}

func TestScratchOfComparisonSorts(t *testing.T) {
	const n = 1 << 24
	for _, c := range []struct {
		name  string
		shape plan.Shape
		most  int // words
	}{
		{"keys", plan.Shape{Op: job.OpSort, KeyWords: 2}, 2*n + n/100},
		{"short rows", plan.Shape{Op: job.OpSort, KeyWords: 2, Layout: job.Layout{Length: 64, Stride: 1}}, 2},
		{"low memory", plan.Shape{Op: job.OpPerm, KeyWords: 2, ValueWords: 1, LowMemory: true}, n + n/100},
		{"top 50", plan.Shape{Op: job.OpTopK, KeyWords: 2, ValueWords: 1, K: 50}, n / 100},
	} {
		c.shape.N = n
		p, err := plan.Build(c.shape, deviceWith(16<<10, 256), job.Tuning{Algorithm: job.Merge})
		if err != nil {
			t.Fatal(err)
		}
		scratch := 0
		for _, buffer := range p.Buffers {
			if buffer.Role == plan.Scratch {
				scratch += buffer.Words
			}
		}
		if scratch > c.most {
			t.Errorf("%s: %d words of scratch, over %d", c.name, scratch, c.most)
		}
	}
}
