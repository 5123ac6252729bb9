package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/measure"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// What bench runs when it is given no rows; the second list only if there is a GPU.
var (
	defaultCPURows = []string{"cpu1,cpu:u32,u64:1e6", "cpu1,cpu:f32,f64:unit:1e6", "cpu:keys,pairs:1e7"}
	defaultGPURows = []string{"device:copy,keys,pairs:u32", "device:u64", "device:real", "gpu:u32"}
)

type benchCommand struct {
	gpu              gpuFlags
	lists            tuningLists
	cub, torch, text string
	steps, json      bool
}

func newBenchCommand() *cobra.Command {
	var c benchCommand
	command := &cobra.Command{
		Use:   "bench [ROW]...",
		Short: "Time sorts beside their peers, and check every result",
		Long: "Time sorts beside their peers, and check every result.\n\n" +
			"A ROW is fields joined by colons, in any order. The default of each is listed first:\n\n" + measure.Vocabulary() +
			"\n\nA field may list alternatives joined by commas. Every combination is run, under every tuning.\n\n" +
			"A distribution may take parameters. These are their defaults, and the type that a row has if it names none.\n" +
			"\"real\" stands for those from " + string(sorttest.Real[0]) + " to " + string(sorttest.Real[len(sorttest.Real)-1]) + ".\n\n" + sorttest.Describe(),
		Example: "  lanesort bench cpu1,cpu:u32,u64:1e6\n" +
			"  lanesort bench real:2^26:keys,pairs u64:repeats=3,repeats=300 --cub bench/build/cub\n" +
			"  lanesort bench u64:uniform,zipf:2^26 --workgroup-size 256,512 --keys-per-thread 8,12,16\n" +
			"  lanesort bench f32:unit:1000x10000 --steps --cub bench/build/cub",
		RunE: c.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	c.gpu.register(flags)
	c.lists.register(flags)
	flags.StringVar(&c.cub, "cub", "", "the built CUB harness, to run as the peer of GPU rows")
	flags.StringVar(&c.torch, "torch", "", "the script bench/topk.py, to run as the peer of top-k on the device")
	flags.StringVar(&c.text, "suffixes", "", "also time the suffix array of this `file`")
	flags.BoolVar(&c.steps, "steps", false, "also time each dispatch")
	flags.BoolVar(&c.json, "json", false, "print a line of JSON for each result")
	return command
}

func (c *benchCommand) run(command *cobra.Command, specs []string) (err error) {
	ctx, stderr := command.Context(), command.ErrOrStderr()
	config, configErr := c.gpu.config()
	tunings, tuningsErr := c.lists.tunings()
	if err := cmp.Or(configErr, tuningsErr); err != nil {
		return err
	}
	if len(specs) == 0 && c.text == "" {
		if specs = defaultCPURows; hasGPU(config, stderr) {
			specs = slices.Concat(specs, defaultGPURows)
		}
	}
	rows, err := parseRows(specs)
	if err != nil {
		return err
	}
	bench := newBench(config)
	defer func() { err = errors.Join(err, bench.Close()) }()
	bench.EachStep = c.steps
	for _, peer := range []struct{ name, path string }{{"CUB", c.cub}, {"PyTorch", c.torch}} {
		if peer.path == "" {
			continue
		}
		harness, err := measure.StartHarness(ctx, peer.path)
		if err != nil {
			return fmt.Errorf("%s %w", peer.name, err)
		}
		bench.Harnesses = append(bench.Harnesses, harness)
	}

	progress := newProgress(stderr, "measuring", int64(len(rows)+1))
	defer progress.Close()
	table := resultTable{out: command.OutOrStdout(), json: c.json}
	report := func(result measure.Result) {
		_ = progress.Clear()
		table.add(result)
	}
	for _, row := range rows {
		if err := cmp.Or(bench.Run(ctx, row, tunings, report), table.err, progress.Add(1)); err != nil {
			return err
		}
	}
	if c.text != "" {
		text, err := os.ReadFile(c.text)
		if err != nil {
			return err
		}
		places := []measure.Place{measure.CPU}
		if hasGPU(config, stderr) {
			places = append(places, measure.GPU)
		}
		if err := bench.Suffixes(ctx, text, places, report); err != nil {
			return err
		}
	}
	_ = progress.Clear()
	table.summarize()
	if table.wrong > 0 {
		return fmt.Errorf("%d results were wrong", table.wrong)
	}
	return table.err
}

func hasGPU(config gpu.Config, stderr io.Writer) bool {
	s, err := openSorter("gpu", config)
	if err != nil {
		fmt.Fprintln(stderr, "leaving out the GPU:", cause(err.Error()))
		return false
	}
	defer s.Close()
	return true
}

func parseRows(specs []string) (all []measure.Row, err error) {
	for _, spec := range specs {
		rows, err := measure.ParseRows(spec)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return all, nil
}
