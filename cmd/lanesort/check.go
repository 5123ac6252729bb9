package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lanesort/lanesort/internal/wgsl"
	"github.com/lanesort/lanesort/simt"
)

type checkCommand struct {
	entries, groups, overrides []string
	binds, outs, scratch       []string
	widths                     []int
	schedules                  []string
	limits, quirk              string
	tolerance                  float64
	config                     simt.Config
	json                       bool

	module     *simt.Module
	dispatches []simt.Dispatch
	programs   []*wgsl.Program // one for each dispatch
	buffers    []*checkBuffer
}

func newCheckCommand() *cobra.Command {
	var c checkCommand
	command := &cobra.Command{
		Use:   "check KERNEL.wgsl",
		Short: "Run your WGSL kernel in the simulator at every subgroup width",
		Long: "Run a compute shader at every subgroup width and under every schedule, and print the matrix.\n" +
			"A race, an index out of bounds, a divergent barrier, a hang, or a run whose results differ\n" +
			"from the others' ends with exit status 1. No GPU is needed.\n\n" + sourceHelp,
		Example: "  lanesort check scan.wgsl --entry main --groups 16,1,1 --bind 0:0=in.npy --bind 0:1=zeros:4096 --out 0:1=sums.npy",
		Args:    cobra.ExactArgs(1),
		RunE:    c.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&c.entries, "entry", nil, "the entry point's `name`, if there are several; repeat it for a row of dispatches")
	flags.StringArrayVar(&c.groups, "groups", []string{"1"}, "workgroups as `X,Y,Z`; once for all dispatches, or once for each")
	flags.StringArrayVar(&c.binds, "bind", nil, "a buffer, as `GROUP:BINDING=SOURCE`")
	flags.StringArrayVar(&c.overrides, "override", nil, "an override's value, as `NAME=VALUE`")
	flags.StringArrayVar(&c.outs, "out", nil, "write a buffer to a .npy, .txt or .bin file if all runs pass, as `GROUP:BINDING=FILE`")
	flags.StringSliceVar(&c.scratch, "scratch", nil, "a buffer that may differ between runs, as `GROUP:BINDING`")
	flags.Float64Var(&c.tolerance, "tolerance", 0, "how far floats may differ between runs: relative, or absolute below 1")
	flags.IntSliceVar(&c.widths, "width", nil, "lanes in a subgroup (default: all that --limits allows)")
	flags.StringSliceVar(&c.schedules, "schedule", []string{"inorder", "reversed", "random", "starving"}, "the orders of workgroups")
	flags.Uint64Var(&c.config.Seed, "seed", 0, "chooses the schedule's turns")
	flags.StringVar(&c.limits, "limits", "baseline", "whose limits and widths: baseline, nvidia, amd, intel, apple or lavapipe")
	flags.StringVar(&c.quirk, "quirk", "noquirk", "how subgroups are filled: noquirk, partialsubgroups or interleavedlanes")
	flags.BoolVar(&c.config.Strict, "strict", false, "apply the stricter rules that lanesort's own kernels keep")
	flags.IntVar(&c.config.StepBudget, "step-budget", 0, "loop iterations after which a subgroup counts as hung")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	return command
}

func (c *checkCommand) run(command *cobra.Command, args []string) error {
	cells, err := c.matrix()
	if err != nil {
		return err
	}
	if err := c.load(args[0]); err != nil {
		return err
	}
	if width := wgsl.DemandedWidth(c.programs); slices.Contains(allWidths, width) {
		c.widths = []int{width}
		if cells, err = c.matrix(); err != nil {
			return err
		}
	}
	results, err := c.simulateAll(command, args[0], cells)
	if err != nil {
		return err
	}
	err = show(command, c.json, cells, func(out io.Writer) error { return c.print(out, cells) })
	if failures := len(slices.DeleteFunc(slices.Clone(cells), func(cell checkCell) bool { return cell.Outcome == passed })); failures > 0 {
		return fmt.Errorf("%d of %d runs failed", failures, len(cells))
	}
	for i, b := range c.buffers {
		err = errors.Join(err, b.write(command.Context(), results[i]))
	}
	return err
}

// matrix returns the runs to make, a row for each schedule.
func (c *checkCommand) matrix() ([]checkCell, error) {
	limits, limitsErr := parseLimits(c.limits)
	schedules, schedulesErr := parseNames("--schedule", c.schedules, allSchedules...)
	quirk, quirkErr := parseName("--quirk", c.quirk, simt.NoQuirk, simt.PartialSubgroups, simt.InterleavedLanes)
	c.config.Limits, c.config.Quirk = limits, quirk
	if c.widths == nil {
		c.widths = slices.DeleteFunc(slices.Clone(allWidths), func(width int) bool {
			return limits.SubgroupMax > 0 && (width < limits.SubgroupMin || width > limits.SubgroupMax)
		})
	}
	var cells []checkCell
	for _, schedule := range schedules {
		for _, width := range c.widths {
			cells = append(cells, checkCell{Schedule: schedule.String(), Width: width, Seed: c.config.Seed, Outcome: passed, schedule: schedule})
		}
	}
	switch err := cmp.Or(limitsErr, schedulesErr, quirkErr); {
	case err != nil:
		return nil, err
	case len(cells) == 0:
		return nil, errors.New("--width or --schedule names none")
	case slices.Contains(c.widths, 0):
		return nil, errors.New("--width 0 is not a power of two from 4 to 128")
	case !(c.tolerance >= 0):
		return nil, fmt.Errorf("--tolerance %v is not zero or more", c.tolerance)
	}
	return cells, nil
}

func readSource(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), wgsl.MaxSourceBytes+1))
	return string(text), err
}

// load reads the kernel and its buffers.
func (c *checkCommand) load(path string) error {
	source, err := readSource(path)
	if err != nil {
		return err
	}
	if c.module, err = simt.Compile(path, source); err != nil {
		return err
	}
	if err := c.parseDispatches(); err != nil {
		return err
	}
	// The types of the buffers say how to read their sources.
	checked, err := wgsl.Compile(source)
	if err != nil {
		return err
	}
	var variables []*wgsl.Variable
	for _, d := range c.dispatches {
		program, err := checked.Program(d.Entry, d.Overrides)
		if refusal, ok := errors.AsType[*wgsl.Error](err); ok && refusal.Line > 0 {
			return fmt.Errorf("%s:%d: %s", path, refusal.Line, refusal.Message)
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		c.programs, variables = append(c.programs, program), append(variables, program.Variables...)
	}
	return c.loadBuffers(append(variables, checked.Variables()...))
}

func (c *checkCommand) parseDispatches() error {
	overrides := map[string]float64{}
	for _, text := range c.overrides {
		name, value, _ := strings.Cut(text, "=")
		number, err := strconv.ParseFloat(cmp.Or(map[string]string{"false": "0", "true": "1"}[value], value), 64)
		if err != nil {
			return fmt.Errorf("--override %q is not NAME=NUMBER", text)
		}
		overrides[name] = number
	}
	if len(c.entries) == 0 {
		c.entries = []string{""}
	}
	if len(c.groups) != 1 && len(c.groups) != len(c.entries) {
		return fmt.Errorf("--groups is given %d times for %d dispatches", len(c.groups), len(c.entries))
	}
	for i, entry := range c.entries {
		d, text := simt.Dispatch{Entry: entry, Groups: [3]int{1, 1, 1}, Overrides: overrides}, c.groups[i%len(c.groups)]
		for axis, field := range strings.SplitN(text, ",", len(d.Groups)) {
			n, err := strconv.Atoi(strings.TrimSpace(field))
			if err != nil || n < 1 {
				return fmt.Errorf("--groups %q is not X, X,Y or X,Y,Z, each at least 1", text)
			}
			d.Groups[axis] = n
		}
		c.dispatches = append(c.dispatches, d)
	}
	return nil
}
