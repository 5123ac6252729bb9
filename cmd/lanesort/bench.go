package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/measure"
)

// What bench runs when it is given no rows; the second list only if there is a GPU.
var (
	defaultCPURows = []string{"cpu1,cpu:u32,u64:1e6", "cpu1,cpu:f32,f64:unit:1e6", "cpu:keys,pairs:1e7"}
	defaultGPURows = []string{"device:copy,keys,pairs:u32", "device:u64", "gpu:u32"}
)

type benchCommand struct {
	gpu         gpuFlags
	sweep       sweep
	cub         string
	steps, json bool
}

func newBenchCommand() *cobra.Command {
	var c benchCommand
	command := &cobra.Command{
		Use:   "bench [ROW]...",
		Short: "Time sorts beside their peers, and check every result",
		Long: "Time sorts beside their peers, and check every result.\n\n" +
			"A ROW is fields joined by colons, in any order. The default of each is listed first:\n\n" + measure.Vocabulary() +
			"\n\nA field may list alternatives joined by commas. Every combination is run, under every tuning.",
		Example: "  lanesort bench cpu1,cpu:u32,u64:1e6\n" +
			"  lanesort bench u64:uniform,zipf:2^26 --workgroup-size 256,512 --keys-per-thread 8,12,16\n" +
			"  lanesort bench f32:unit:1000x10000 --steps --cub bench/build/cub",
		RunE: c.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	c.gpu.register(flags)
	c.sweep.register(flags)
	flags.StringVar(&c.cub, "cub", "", "the built CUB harness, to run as the peer of GPU rows")
	flags.BoolVar(&c.steps, "steps", false, "also time each dispatch")
	flags.BoolVar(&c.json, "json", false, "print a line of JSON for each result")
	return command
}

func (c *benchCommand) run(command *cobra.Command, specs []string) (err error) {
	ctx, stderr := command.Context(), command.ErrOrStderr()
	config, err := c.gpu.config()
	if err != nil {
		return err
	}
	tunings, err := c.sweep.tunings()
	if err != nil {
		return err
	}
	if len(specs) == 0 {
		specs = defaultRows(config, stderr)
	}
	rows, err := parseRows(specs)
	if err != nil {
		return err
	}
	bench := newBench(config)
	defer func() { err = errors.Join(err, bench.Close()) }()
	bench.EachStep = c.steps
	progress := newProgress(stderr, "measuring", int64(len(rows)))
	defer progress.Close()
	if c.cub != "" {
		if bench.CUB, err = measure.RunCUB(ctx, c.cub, rows); err != nil {
			return err
		}
	}

	table, wrong := resultTable{out: command.OutOrStdout()}, 0
	for _, row := range rows {
		var printErr error
		err := bench.Run(ctx, row, tunings, func(result measure.Result) {
			if result.Wrong != "" {
				wrong++
			}
			_ = progress.Clear()
			if c.json {
				printErr = json.NewEncoder(table.out).Encode(result)
			} else {
				printErr = table.print(result)
			}
		})
		if err = cmp.Or(err, printErr, progress.Add(1)); err != nil {
			return err
		}
	}
	if wrong > 0 {
		return fmt.Errorf("%d results were wrong", wrong)
	}
	return nil
}

func defaultRows(config gpu.Config, stderr io.Writer) []string {
	s, err := gpu.New(config)
	if err != nil {
		fmt.Fprintln(stderr, "leaving out the GPU rows:", cause(err.Error()))
		return defaultCPURows
	}
	defer s.Close()
	return slices.Concat(defaultCPURows, defaultGPURows)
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

// A resultTable prints each result as it comes, so its columns have fixed widths.
type resultTable struct {
	out     io.Writer
	devices []string // those already named
}

func (t *resultTable) print(r measure.Result) error {
	var text strings.Builder
	line := func(cells ...any) {
		text.WriteString(strings.TrimRight(fmt.Sprintf("%-40s %10s %8s  %-11s %10s %7s %10s %10s  %s", cells...), " ") + "\n")
	}
	if t.devices == nil {
		t.devices = []string{""}
		line("row", "time", "Mkeys/s", "peer", "its time", "speed", "latency", "host", "tuning")
	}
	if !slices.Contains(t.devices, r.Device) {
		t.devices = append(t.devices, r.Device)
		fmt.Fprintln(&text, "#", r.Device)
	}
	if reason := failure(r); reason != "" {
		fmt.Fprintf(&text, "%-40s %s %s\n", r.Row, describeTuning(r.Tuning), reason)
	} else {
		var speed string
		if r.Peer != "" {
			speed = fmt.Sprintf("%.2fx", r.PeerSeconds/r.Seconds)
		}
		line(r.Row, formatSeconds(r.Seconds), fmt.Sprintf("%.1f", r.KeysPerSecond()/1e6), r.Peer,
			formatSeconds(r.PeerSeconds), speed, formatSeconds(r.Latency), formatSeconds(r.HostSeconds), describeTuning(r.Tuning))
	}
	for _, step := range r.Steps {
		fmt.Fprintf(&text, "  %-24s %6d groups %10s\n", step.Kernel, step.Groups, formatSeconds(step.Seconds))
	}
	_, err := io.WriteString(t.out, text.String())
	return err
}

// failure says why a result has no time, if it has none.
func failure(r measure.Result) string {
	if r.Wrong != "" {
		return "FAILED: " + r.Wrong
	}
	return cause(r.Refused)
}

func formatSeconds(seconds float64) string {
	switch {
	case seconds == 0:
		return ""
	case seconds < 1e-5:
		return fmt.Sprintf("%.2f µs", seconds*1e6)
	case seconds < 1e-2:
		return fmt.Sprintf("%.1f µs", seconds*1e6)
	case seconds < 10:
		return fmt.Sprintf("%.2f ms", seconds*1e3)
	}
	return fmt.Sprintf("%.2f s", seconds)
}
