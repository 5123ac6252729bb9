package simt_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/proptest"
	"github.com/lanesort/lanesort/simt"
)

// A mutation edits the lines of a shader before the device sees them.
type mutation func(shader *device.Shader, lines []string)

type mutatingDevice struct {
	device.Device
	mutate mutation
}

func (d mutatingDevice) Compile(shader *device.Shader) (device.Kernel, error) {
	mutant, lines := *shader, strings.Split(shader.Source, "\n")
	d.mutate(shader, lines[:len(shader.Origins)])
	mutant.Source = strings.Join(lines, "\n")
	return d.Device.Compile(&mutant)
}

// A trial is a small sort that passes unless a kernel is broken.
type trial struct {
	config simt.Config
	job    job
}

func (tr trial) run(t *testing.T, mutate mutation) error {
	t.Helper()
	tr.config.StepBudget = 20_000
	s, err := simt.NewWrapped(tr.config, func(d device.Device) device.Device { return mutatingDevice{d, mutate} })
	if err != nil {
		t.Fatal(err)
	}
	return errors.Join(tr.job(t.Context(), s), s.Close())
}

func starving(width int, tuning lanesort.Tuning) simt.Config {
	return simt.Config{SubgroupWidth: width, Schedule: simt.Starving, Tuning: tuning}
}

// persistent lets a workgroup take several tiles, as on NVIDIA's devices.
func persistent(tuning lanesort.Tuning) simt.Config {
	return simt.Config{Limits: simt.NVIDIA(), Schedule: simt.Starving, Tuning: tuning}
}

// rareTrials reach what drawn ones do not.
var rareTrials = []trial{
	// A tile that fills workgroup memory has its splits found ahead, here by two subgroups.
	{
		simt.Config{
			SubgroupWidth: 4, Schedule: simt.Random, Limits: simt.Limits{WorkgroupBytes: 1024},
			Tuning: lanesort.Tuning{Algorithm: lanesort.Merge, BlockSize: 64, KeysPerThread: 4},
		},
		sortKeys(random[uint32](700)),
	},
}

// drawnTrial returns any call, on any kind of keys, under small tiles of any kernel.
func drawnTrial(seed int) trial {
	source := rand.New(rand.NewPCG(uint64(seed), 3))
	tuning := oneSweep(pick(source, lanesort.Barrier, lanesort.Ballot, lanesort.Atomic), 64, pick(source, 2, 4))
	tuning.Algorithm = pick(source, lanesort.OneSweep, lanesort.Hybrid, pick(source, lanesort.Hybrid, lanesort.Merge, lanesort.Bitonic))
	tuning.BlockSize = 64
	config := pick(source, starving(16, tuning), starving(32, tuning), persistent(tuning))
	config.Schedule, config.Seed = pick(source, simt.Starving, simt.Random), uint64(seed)

	n := pick(source, 150, 900, 2500)
	kind := sorttest.Random(source, n)
	return trial{config, pick(source,
		sortKeys(sorttest.Keys[uint32](kind, n, 1)), sortKeys(sorttest.Keys[uint64](kind, n, 1)),
		sortPairs[uint32](sorttest.Keys[uint64](kind, n, 1)), sortPerm(sorttest.Keys[float32](kind, n, 1)),
		func(ctx context.Context, s lanesort.Sorter) error {
			if err := (proptest.Config{MaxLen: n}).Cases().Example(seed).Verify(ctx, s); err != nil {
				return fmt.Errorf("%w: %w", errWrong, err)
			}
			return nil
		})}
}
