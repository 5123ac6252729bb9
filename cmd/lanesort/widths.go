package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/measure"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/simt"
)

var (
	allWidths    = []int{4, 8, 16, 32, 64, 128}
	allSchedules = []simt.Schedule{simt.InOrder, simt.Reversed, simt.Random, simt.Starving}
)

// A widthCase is a row of the matrix.
type widthCase struct {
	name   string
	row    string // as bench reads it; several tiles, the last one partial
	tuning lanesort.Tuning
}

var (
	withBallots = lanesort.Tuning{Algorithm: lanesort.OneSweep, Ranking: lanesort.Ballot}

	widthCases = []widthCase{
		{"ballot-u32", "u32:9001", withBallots},
		{"ballot-f32-pairs", "pairs:f32:9001", withBallots},
		{"ballot-i64-perm", "perm:i64:zipf:5001", withBallots},
		{"barrier-i32-pairs", "pairs:i32:few:9001", lanesort.Tuning{Algorithm: lanesort.OneSweep, Ranking: lanesort.Barrier}},
		{"atomic-u32-pairs", "pairs:u32:zipf:5001", lanesort.Tuning{Algorithm: lanesort.OneSweep, Ranking: lanesort.Atomic}},
		{"hybrid-f64", "f64:normal:9001", lanesort.Tuning{Algorithm: lanesort.Hybrid}},
		{"multisplit", "split:u32:9001", lanesort.Tuning{Ranking: lanesort.Ballot}},
		{"merge-pairs", "pairs:f32:zipf:5001", lanesort.Tuning{Algorithm: lanesort.Merge}},
		{"bitonic-axis", "perm:f32:few:columns:21x100", lanesort.Tuning{Algorithm: lanesort.Bitonic}},
		{"segments", "u64:ragged:9x500", lanesort.Tuning{}},
		{"top-k", "topk:f32:normal:3x3001", lanesort.Tuning{}},
		{"top-k-ragged", "topk:bf16:normal:ragged:5x1500", lanesort.Tuning{}},
		{"half-pairs", "pairs:f16:5001", withBallots},
		{"uuid", "perm:uuid:3001", withBallots},
		{"comparator", "struct:2001", lanesort.Tuning{}},
	}
)

// A widthCell is one case at one width.
type widthCell struct {
	Case    string `json:"case"`
	Width   int    `json:"width"`
	Outcome string `json:"outcome"`
	Reason  string `json:"reason,omitempty"`
	Replay  string `json:"replay,omitempty"`
}

// The outcomes of a widthCell.
const (
	passed  = "pass"
	refused = "refused"
	failed  = "FAIL"
)

type widthsCommand struct {
	widths           []int
	cases            []string
	schedule, limits string
	overrides        lanesort.Tuning
	config           simt.Config
	json             bool
}

func newWidthsCommand() *cobra.Command {
	var c widthsCommand
	command := &cobra.Command{
		Use:   "widths",
		Short: "Check the kernels in the simulator at every subgroup width",
		Long: "Run the GPU kernels in the simulator, with all its checks, and print a matrix of cases against\n" +
			"subgroup widths. Each failure comes with the command that replays it. No GPU is needed.",
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	for _, each := range widthCases {
		c.cases = append(c.cases, each.name)
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.IntSliceVar(&c.widths, "width", allWidths, "lanes in a subgroup")
	flags.StringSliceVar(&c.cases, "case", c.cases, "the rows of the matrix")
	flags.Uint64Var(&c.config.Seed, "seed", 1, "chooses the data and the schedule's turns")
	flags.StringVar(&c.schedule, "schedule", "starving", "the order of workgroups: inorder, reversed, random or starving")
	flags.StringVar(&c.limits, "limits", "baseline", "whose limits and default tunings: baseline, nvidia, amd, intel, apple or lavapipe")
	flags.IntVar(&c.overrides.WorkgroupSize, "workgroup-size", 0, "invocations in a radix workgroup")
	flags.IntVar(&c.overrides.KeysPerThread, "keys-per-thread", 0, "keys that each invocation holds")
	flags.IntVar(&c.config.StepBudget, "step-budget", 0, "loop iterations after which a subgroup counts as hung")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	return command
}

func (c widthCase) String() string { return c.name }

// A preset prints as the last word of its name.
type preset simt.Limits

func (p preset) String() string { return p.Name[strings.LastIndex(p.Name, " ")+1:] }

func parseLimits(name string) (simt.Limits, error) {
	var presets []preset
	for _, limits := range simt.Presets() {
		presets = append(presets, preset(limits))
	}
	limits, err := parseName("--limits", name, presets...)
	return simt.Limits(limits), err
}

func (c *widthsCommand) resolveFlags() ([]widthCase, error) {
	limits, limitsErr := parseLimits(c.limits)
	limits.SubgroupMin, limits.SubgroupMax = 0, 0 // report the width that runs
	schedule, scheduleErr := parseName("--schedule", c.schedule, allSchedules...)
	cases, casesErr := parseNames("--case", c.cases, widthCases...)
	c.config.Limits, c.config.Schedule = limits, schedule
	if len(cases) == 0 && casesErr == nil {
		casesErr = errors.New("--case names none")
	}
	return cases, cmp.Or(limitsErr, scheduleErr, casesErr)
}

func (c *widthsCommand) run(command *cobra.Command, _ []string) error {
	cases, err := c.resolveFlags()
	if err != nil {
		return err
	}
	ctx := command.Context()
	cells, errs := make([]widthCell, len(cases)*len(c.widths)), make([]error, len(cases)*len(c.widths))
	progress := newProgress(command.ErrOrStderr(), "simulating", int64(len(cells)))
	err = workers.NewPool(0).For(ctx, len(cells), func(i int) {
		cells[i], errs[i] = c.simulate(ctx, cases[i/len(c.widths)], c.widths[i%len(c.widths)])
		_ = progress.Add(1)
	})
	if err = cmp.Or(err, cmp.Or(errs...), progress.Close()); err != nil {
		return err
	}
	failures := 0
	for i := range cells {
		if cells[i].Outcome == failed {
			failures++
			cells[i].Replay = replay(command, fmt.Sprintf("--case %s --width %d", cells[i].Case, cells[i].Width), "case", "width")
		}
	}
	err = show(command, c.json, cells, func(out io.Writer) error { return printMatrix(out, c.widths, cells) })
	if failures > 0 {
		return fmt.Errorf("%d of %d simulations failed", failures, len(cells))
	}
	return err
}

// simulate returns an error only for flags that describe no device.
func (c *widthsCommand) simulate(ctx context.Context, each widthCase, width int) (widthCell, error) {
	rows, err := measure.ParseRows(each.row)
	if err != nil {
		return widthCell{}, err
	}
	config := c.config
	config.SubgroupWidth, config.Tuning = width, each.tuning
	config.Tuning.WorkgroupSize, config.Tuning.KeysPerThread = c.overrides.WorkgroupSize, c.overrides.KeysPerThread
	s, err := simt.New(config)
	if errors.Is(err, lanesort.ErrInvalid) {
		return widthCell{}, err
	}
	if err == nil {
		defer s.Close()
		err = measure.Verify(ctx, s, rows[0], int(config.Seed%(1<<16)))
		if stats := s.Stats(); err == nil && (stats.Dispatches == 0 || each.tuning.Ranking == lanesort.Ballot && stats.Ballots == 0) {
			err = errors.New("the kernels that this case is about did not run")
		}
	}
	cell := widthCell{Case: each.name, Width: width, Outcome: passed}
	if err != nil {
		if cell.Outcome, cell.Reason = failed, cause(err.Error()); errors.Is(err, lanesort.ErrTuning) {
			cell.Outcome = refused
		}
	}
	return cell, nil
}

// replay returns the command line with arguments in place of the flags that they replace.
func replay(command *cobra.Command, arguments string, replaced ...string) string {
	line := command.CommandPath() + " " + arguments
	command.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		separator := " "
		if flag.NoOptDefVal != "" {
			separator = "="
		}
		for _, value := range values {
			if flag.Name != "json" && !slices.Contains(replaced, flag.Name) {
				line += " --" + flag.Name + separator + quoted(value)
			}
		}
	})
	return line
}

var plainWord = regexp.MustCompile(`^[\w./:=,+-]+$`)

// quoted makes one word of a shell's command line.
func quoted(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func printMatrix(out io.Writer, widths []int, cells []widthCell) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, "lanes")
	for _, width := range widths {
		fmt.Fprintf(w, "\t%d", width)
	}
	for row := range slices.Chunk(cells, len(widths)) {
		fmt.Fprint(w, "\n", row[0].Case)
		for _, cell := range row {
			fmt.Fprint(w, "\t", cell.Outcome)
		}
	}
	fmt.Fprintln(w)
	err := w.Flush()
	for _, cell := range cells {
		if cell.Reason != "" {
			fmt.Fprintf(out, "\n%s at %d lanes: %s\n", cell.Case, cell.Width, cell.Reason)
		}
		if cell.Replay != "" {
			fmt.Fprintf(out, "  %s\n", cell.Replay)
		}
	}
	return err
}
