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
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/proptest"
	"github.com/lanesort/lanesort/simt"
)

// A mutation edits the lines of a shader before the device sees them.
type mutation func(shader *device.Shader, lines []string)

type mutatingDevice struct {
	device.Device
	mutate mutation
	force  []string
}

func (d mutatingDevice) Compile(shader *device.Shader) (device.Kernel, error) {
	mutant, lines := *shader, strings.Split(shader.Source, "\n")
	d.mutate(shader, lines[:len(shader.Origins)])
	mutant.Source = strings.NewReplacer(d.force...).Replace(strings.Join(lines, "\n"))
	return d.Device.Compile(&mutant)
}

// A trial is a small sort that passes unless a kernel is broken.
type trial struct {
	config simt.Config
	job    job
	task   *task  // in place of job
	aim    string // the start of the names of the lines to try; empty for all
	// force rewrites sources, in pairs of old and new, to reach what a small input cannot.
	force []string
}

func (tr trial) run(t *testing.T, mutate mutation) error {
	t.Helper()
	tr.config.StepBudget = 20_000
	s, b := newBench(t, tr.config, func(d device.Device) device.Device { return mutatingDevice{d, mutate, tr.force} })
	if tr.task != nil {
		return errors.Join(s.Explain(b.run(t.Context(), *tr.task)), s.Close())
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

var largeTopK = task{Shape: plan.Shape{Op: lanesort.OpTopK, N: 400, KeyWords: 1, ValueWords: 1, K: 20}}

// rareTrials reach what drawn ones do not.
var rareTrials = []trial{
	{aim: "bounded_merge.wgsl", config: starving(4, tinyMerge), task: comparedTask(plan.Shape{Op: lanesort.OpSort, N: 20, KeyWords: 2})},
	{
		aim:    "bounded_merge.wgsl", // splits that cross
		config: starving(4, tinyMerge), task: withLess(plan.Shape{Op: lanesort.OpSort, N: 90, KeyWords: 2}, "return hash(a[0] ^ hash(b[0])) % 2 == 0;"),
	},
	{aim: "element_staging.wgsl", config: starving(4, tinyMerge), task: comparedTask(plan.Shape{Op: lanesort.OpSort, N: 3, KeyWords: 2})},
	{aim: "onesweep.wgsl sort_tiles", config: persistent(tinyOneSweep), task: &task{Shape: plan.Shape{Op: lanesort.OpSort, N: 400, KeyWords: 1, HalfWords: true}}},
	{
		aim:    "top_survivors.wgsl",
		config: starving(32, tinyMerge), task: &largeTopK,
	},
	{aim: "merge_schedule.wgsl", config: starving(32, tinyMerge), task: &largeTopK},
	{
		aim:    "finish.wgsl restore_clipped_bits", // in tiles that two levels have brought home
		config: starving(16, tinyHybrid), job: sortPairs[uint32](sorttest.Keys[uint64](sorttest.Repeats+"=3", 1000, 1)),
	},
	{
		aim:    "entry.wgsl", // subgroups that fail the probe
		config: simt.Config{Quirk: simt.InterleavedLanes, Schedule: simt.Reversed, Tuning: oneSweep(0, 64, 1)},
		job:    sortKeys(falling(3)),
	},
	{
		aim:    "partition_leftovers.wgsl", // every sample is a segment's first key
		config: starving(16, tinyHybrid), job: sortPairs[uint32](falling(200)),
		force: []string{"fn hash(word: u32)", "fn hash(word: u32) -> u32 { return 0u; } fn unused(word: u32)"},
	},
	{
		aim:    "partition_sample.wgsl run", // one workgroup takes every segment
		config: starving(16, tinyHybrid), job: sortKeys(sorttest.Keys[uint32](sorttest.Magnitudes, 1000, 1)),
		force: []string{"var index = group;", "var index = group << 20u;", "index += params.workgroups", "index++"},
	},
}

var tinyHybrid = lanesort.Tuning{Algorithm: lanesort.Hybrid, WorkgroupSize: 32, KeysPerThread: 1}

// drawnTrial returns any call, on any kind of keys, under small tiles of any kernel.
func drawnTrial(seed int) trial {
	source := rand.New(rand.NewPCG(uint64(seed), 3))
	tuning := oneSweep(pick(source, lanesort.Barrier, lanesort.Ballot, lanesort.Atomic), 64, pick(source, 2, 4))
	tuning.Algorithm = pick(source, lanesort.OneSweep, lanesort.Hybrid, pick(source, lanesort.Hybrid, lanesort.Merge, lanesort.Bitonic))
	tuning.BlockSize = 64
	config := pick(source, starving(16, tuning), starving(32, tuning), persistent(tuning))
	config.Schedule, config.Seed = pick(source, simt.Starving, simt.Random), uint64(seed)

	n := pick(source, 150, 400, 900)
	kind := sorttest.Random(source, n)
	return trial{config: config, job: pick(source,
		sortKeys(sorttest.Keys[uint32](kind, n, 1)), sortKeys(sorttest.Keys[uint64](kind, n, 1)),
		sortPairs[uint32](sorttest.Keys[uint64](kind, n, 1)), sortPerm(sorttest.Keys[float32](kind, n, 1)),
		func(ctx context.Context, s lanesort.Sorter) error {
			if err := (proptest.Config{MaxLen: n}).Cases().Example(seed).Verify(ctx, s); err != nil {
				return fmt.Errorf("%w: %w", errWrong, err)
			}
			return nil
		})}
}
