package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/array"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/records"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/replace"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/extsort"
	"github.com/lanesort/lanesort/internal/measure"
)

const (
	// maxRandom keeps a slip of the exponent from ending in the runtime's out-of-memory report.
	maxRandom = min(1<<32, math.MaxInt/16)
	// baseHeap is what the Go heap may take whatever the budget.
	baseHeap = 12 << 20
)

// A sortCommand sorts numbers that fit in memory as an array, and anything else as records.
type sortCommand struct {
	sortFlags
	*cobra.Command
	sorter lanesort.Sorter
	stages *stageDisplay
}

// A sortSummary is the line that a sort prints on standard error.
type sortSummary struct {
	backend      lanesort.Info
	count        int64
	kind, remark string
	elapsed      time.Duration
}

func (c *sortCommand) run(command *cobra.Command, args []string) (err error) {
	c.Command = command
	if err := c.resolve(command.Flags(), args); err != nil {
		return err
	}
	if c.backend == "auto" && c.budget.Stated {
		c.backend = "cpu" // a GPU's driver keeps to no budget
	}
	if c.sorter, err = c.gpu.openBackend(c.backend); err != nil {
		return err
	}
	defer c.sorter.Close()
	c.stages = showStages(c.ErrOrStderr())
	defer c.stages.stop()
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	if c.budget.Stated {
		limitHeap(c.budget.Bytes)
	}

	var summary sortSummary
	if c.random != "" {
		summary, err = c.sortRandom()
	} else {
		summary, err = c.sortFiles(args)
	}
	if c.stages.stop(); err != nil {
		return err
	}
	line := fmt.Sprintf("%s: sorted %d %s in %s", describeBackend(summary.backend), summary.count, summary.kind, measure.FormatSeconds(max(summary.elapsed, 1).Seconds()))
	if c.budget.Check {
		line += "; check passed"
	}
	if summary.remark != "" {
		line += "; " + summary.remark
	}
	fmt.Fprintln(c.ErrOrStderr(), line)
	return nil
}

// limitHeap keeps garbage from doubling what the heap holds.
func limitHeap(bytes int64) { debug.SetMemoryLimit(min(baseHeap+bytes, debug.SetMemoryLimit(-1))) }

func describeBackend(info lanesort.Info) string {
	if info.Backend == "gpu" {
		return fmt.Sprintf("gpu (%s)", info.Device)
	}
	return info.Backend
}

func (c *sortCommand) sortRandom() (sortSummary, error) {
	n, err := measure.ParseCount(c.random)
	if err != nil {
		return sortSummary{}, fmt.Errorf("--random: %w", err)
	}
	if n > maxRandom {
		return sortSummary{}, fmt.Errorf("--random makes at most %d numbers", maxRandom)
	}
	c.stages.begin("generating", -1)
	a, err := c.numbers.Random(n, c.budget)
	if err != nil {
		return sortSummary{}, err
	}
	return c.sortArray(array.File{Array: a, Format: array.Text})
}

func (c *sortCommand) sortFiles(paths []string) (summary sortSummary, err error) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	if err := c.checkPaths(paths); err != nil {
		return summary, err
	}
	first, closeFirst, err := c.open(paths[0])
	if err != nil {
		return summary, err
	}
	defer closeFirst()

	var format records.Format
	var file array.File
	switch {
	case c.lines:
		format = records.Lines{Descending: c.numbers.Descending}
	case c.table.By != nil:
		format, err = table.New(c.table)
	default:
		if file, err = c.loadNumbers(first, paths); err != nil {
			return summary, fmt.Errorf("%s: %w", first.Name, err)
		} else if file.Array != nil {
			return c.sortArray(file)
		}
		format, err = c.numbers.Records(file.Format, c.unique || c.budget.Check)
	}
	if err != nil {
		return summary, err
	}
	return c.sortRecords(format, file.Format, first, paths[1:])
}

// checkPaths finds a slip before any long work is done.
func (c *sortCommand) checkPaths(paths []string) error {
	for i, path := range paths {
		if path == "-" {
			if slices.Contains(paths[:i], "-") {
				return errors.New("standard input can be read only once")
			}
		} else if info, err := os.Stat(path); err != nil {
			return &os.PathError{Op: "open", Path: path, Err: errors.Unwrap(err)}
		} else if info.IsDir() {
			return fmt.Errorf("%s is a folder", path)
		}
	}
	if c.toFile() {
		return replace.Check(c.output)
	}
	return nil
}

func (c *sortCommand) toFile() bool { return c.output != "" && c.output != "-" }

func (c *sortCommand) open(path string) (in *records.Input, done func(), err error) {
	name, source, done := "standard input", c.InOrStdin(), func() {}
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, nil, err
		}
		name, source, done = path, file, func() { _ = file.Close() }
	}
	if !isTerminal(source) {
		c.stages.begin("reading", -1)
	}
	in = records.NewInput(name, source)
	in.Replaced = c.replaces(path)
	return in, done, nil
}

// replaces reports whether the output is that input, under whatever name.
func (c *sortCommand) replaces(path string) bool {
	input, err := os.Stat(path)
	if stdin, isFile := c.InOrStdin().(*os.File); path == "-" && isFile {
		input, err = stdin.Stat()
	}
	if err != nil || !c.toFile() || !input.Mode().IsRegular() {
		return false
	}
	output, err := os.Stat(c.output)
	return err == nil && os.SameFile(input, output)
}

// loadNumbers returns a File with no Array if the numbers must be sorted as records.
func (c *sortCommand) loadNumbers(first *records.Input, paths []string) (file array.File, err error) {
	n := &c.numbers
	if n.To == "" && !c.toFile() && isTerminal(c.OutOrStdout()) {
		n.To = array.Text
	}
	n.MoveLines = (n.To == "" || n.To.IsText()) && !n.Indices && slices.ContainsFunc(paths, c.replaces)
	if len(paths) == 1 && !c.unique {
		return n.Load(first, c.budget, c.backend == "auto" || c.backend == "cpu", c.stages.begin)
	}
	head, _, err := first.Head()
	if err == nil {
		file.Format, err = n.Detect(head)
	}
	return file, err
}

func (c *sortCommand) sortArray(input array.File) (sortSummary, error) {
	ctx, original := c.Context(), input.Array
	c.stages.begin("sorting", -1)
	if c.budget.Check {
		original = input.Clone()
	}
	start := time.Now()
	result, err := input.Sort(ctx, c.sorter, c.numbers.Request)
	summary := sortSummary{c.sorter.Info(), int64(input.Len()), input.TypeName() + " keys", array.DescribeHeader(input.Header, false), time.Since(start)}
	if err == nil && c.budget.Check {
		c.stages.begin("checking", -1)
		witness := cpu.New(cpu.Config{})
		defer witness.Close()
		err = original.Check(ctx, witness, c.numbers.Request, result)
	}
	if err != nil || c.output == "" && c.random != "" {
		return summary, err
	}
	return summary, c.write(func(_ context.Context, w io.Writer) error {
		return result.Write(w, cmp.Or(c.numbers.To, input.Format), c.stages.begin)
	})
}

func (c *sortCommand) sortRecords(format records.Format, from array.Format, first *records.Input, others []string) (summary sortSummary, err error) {
	// The records are outside the heap, and an array that was given up must not stay beside them.
	limitHeap(c.budget.Bytes / 5 * 2)
	debug.FreeOSMemory()
	backend := c.sorter
	if c.backend == "auto" {
		backend = cpu.New(cpu.Config{}) // reading and merging take the time, and a GPU helps with neither
		defer backend.Close()
	}
	sorter, err := records.New(records.Config{
		Config: extsort.Config{Memory: c.budget.Bytes, TempDir: c.tempDir, Backend: backend},
		Top:    c.numbers.Top, Unique: c.unique, Positions: c.numbers.Indices, Check: c.budget.Check,
		Counted: c.numbers.To == array.NPY || c.numbers.To == "" && from == array.NPY,
	})
	if err != nil {
		return summary, err
	}
	defer sorter.Close()

	start := time.Now()
	if err := sorter.Read(c.Context(), first, format); err != nil {
		return summary, err
	}
	for _, path := range others {
		in, done, err := c.open(path)
		if err == nil {
			err = sorter.Read(c.Context(), in, format)
			done()
		}
		if err != nil {
			return summary, err
		}
	}
	if err := format.Finish(); err != nil {
		return summary, err
	}
	c.stages.begin("writing", -1)
	err = c.write(func(ctx context.Context, w io.Writer) error { return format.Write(ctx, w, sorter) })
	summary = sortSummary{backend: backend.Info(), count: sorter.Len(), elapsed: time.Since(start)}
	summary.kind, summary.remark = format.Describe()
	return summary, err
}

func (c *sortCommand) write(write func(context.Context, io.Writer) error) error {
	if c.toFile() {
		return replace.File(c.Context(), c.output, c.budget.Bytes, write)
	}
	if isTerminal(c.OutOrStdout()) {
		c.stages.stop()
	}
	return write(c.Context(), c.OutOrStdout())
}
