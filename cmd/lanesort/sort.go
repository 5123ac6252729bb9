package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/array"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/measure"
)

// maxRandom keeps a slip of the exponent from ending in the runtime's out-of-memory report.
const maxRandom = min(1<<32, math.MaxInt/16)

type sortCommand struct {
	gpu      gpuFlags
	backend  string
	request  array.Request
	check    bool
	random   string
	typeName string
	output   string
	from, to array.Format

	stages *stageDisplay
}

func newSortCommand() *cobra.Command {
	var c sortCommand
	command := &cobra.Command{
		Use:   "sort [FILE]",
		Short: "Sort a file of numbers",
		Long: "Sort FILE or standard input: text with one number per line, a NumPy .npy file, or with --type raw binary.\n" +
			"The sort is stable, NaNs are the smallest numbers, and integers stay exact.",
		Example: "  lanesort sort numbers.txt -o numbers.txt\n" +
			"  lanesort sort logits.npy --descending --top 50 --argsort -o best.npy\n" +
			"  lanesort sort --random 10000000 --check",
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&c.output, "output", "o", "", "write to this `file`, which is replaced only on success and may be the input")
	flags.BoolVar(&c.request.Descending, "descending", false, "largest first")
	flags.BoolVar(&c.request.Indices, "argsort", false, "write the positions that sort the input, counted from 0")
	flags.IntVar(&c.request.Top, "top", 0, "write only the first `K`: the smallest, or with --descending the largest")
	flags.IntVar(&c.request.Axis, "axis", -1, "the axis of a NumPy array to sort along")
	flags.StringVar(&c.typeName, "type", "", "the input is raw little-endian binary of this `type`, such as uint32 or f64")
	flags.StringVar((*string)(&c.from), "from", "", "the input's `format`: text, npy or raw (default: by its contents and --type)")
	flags.StringVar((*string)(&c.to), "to", "", "the output's `format` (default: by the extension of --output, else the input's)")
	flags.StringVar(&c.random, "random", "", "sort `N` random numbers, uint32 unless --type says otherwise")
	flags.BoolVar(&c.check, "check", false, "prove the result right before writing it")
	flags.StringVar(&c.backend, "backend", "auto", "auto, cpu, gpu or simt")
	c.gpu.register(flags)
	return command
}

// resolveFlags checks the flags and fills in what follows from them.
func (c *sortCommand) resolveFlags(command *cobra.Command, args []string) (t *array.Type, err error) {
	switch {
	case !command.Flags().Changed("top"):
		c.request.Top = array.All
	case c.request.Top < 0:
		return nil, fmt.Errorf("--top %d is negative", c.request.Top)
	}
	if c.random != "" {
		if len(args) > 0 {
			return nil, errors.New("--random takes the place of a file; give one or the other")
		}
		c.typeName = cmp.Or(c.typeName, "uint32")
	}
	for flag, format := range map[string]*array.Format{"--from": &c.from, "--to": &c.to} {
		if *format != "" {
			if *format, err = parseName(flag, string(*format), array.Text, array.NPY, array.Raw); err != nil {
				return nil, err
			}
		}
	}
	c.to = cmp.Or(c.to, formatByExtension[strings.ToLower(filepath.Ext(c.output))])
	if c.typeName == "" {
		return nil, nil
	}
	return array.ParseType(c.typeName)
}

var formatByExtension = map[string]array.Format{
	".txt": array.Text, ".csv": array.Text, ".npy": array.NPY, ".bin": array.Raw, ".raw": array.Raw,
}

func (c *sortCommand) run(command *cobra.Command, args []string) error {
	elementType, err := c.resolveFlags(command, args)
	if err != nil {
		return err
	}
	s, err := c.gpu.openBackend(c.backend)
	if err != nil {
		return err
	}
	defer s.Close()
	c.stages = showStages(command.ErrOrStderr())
	defer c.stages.stop()

	input, err := c.read(command.InOrStdin(), args, elementType)
	if err != nil {
		return err
	}
	result, elapsed, err := c.sort(command.Context(), s, input.Array)
	if err != nil {
		return err
	}
	if err := c.write(command, result, input.Format); err != nil {
		return err
	}
	c.stages.stop()
	summary := fmt.Sprintf("%s: sorted %d %s keys in %s", describeBackend(s.Info()), input.Len(), input.TypeName(), measure.FormatSeconds(max(elapsed, 1).Seconds()))
	if c.check {
		summary += "; check passed"
	}
	if input.Header != "" {
		summary += fmt.Sprintf("; skipped the header %.60q", input.Header)
	}
	fmt.Fprintln(command.ErrOrStderr(), summary)
	return nil
}

func describeBackend(info lanesort.Info) string {
	if info.Backend == "gpu" {
		return fmt.Sprintf("gpu (%s)", info.Device)
	}
	return info.Backend
}

func (c *sortCommand) read(stdin io.Reader, args []string, t *array.Type) (array.File, error) {
	if c.random != "" {
		n, err := measure.ParseCount(c.random)
		if err != nil {
			return array.File{}, fmt.Errorf("--random: %w", err)
		}
		if n > maxRandom {
			return array.File{}, fmt.Errorf("--random makes at most %d numbers", maxRandom)
		}
		c.stages.begin("generating", -1)
		a, err := array.Random(t, n)
		return array.File{Array: a, Format: array.Text}, err
	}
	name, source := "standard input", stdin
	if len(args) > 0 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return array.File{}, err
		}
		defer file.Close()
		name, source = args[0], file
	}
	if !isTerminal(source) {
		c.stages.begin("reading", -1)
	}
	source, size, err := withSize(source)
	if err != nil {
		return array.File{}, err
	}
	file, err := array.Read(source, size, c.from, t, c.stages.begin)
	if err != nil {
		return file, fmt.Errorf("%s: %w", name, err)
	}
	return file, nil
}

// withSize finds how much r holds, which for a pipe means reading it all.
func withSize(r io.Reader) (io.Reader, int64, error) {
	if file, ok := r.(*os.File); ok {
		info, statErr := file.Stat()
		offset, seekErr := file.Seek(0, io.SeekCurrent)
		if statErr == nil && seekErr == nil && info.Mode().IsRegular() {
			return file, max(info.Size()-offset, 0), nil
		}
	}
	all, err := io.ReadAll(r)
	return bytes.NewReader(all), int64(len(all)), err
}

func (c *sortCommand) sort(ctx context.Context, s lanesort.Sorter, input *array.Array) (*array.Array, time.Duration, error) {
	c.stages.begin("sorting", -1)
	original := input
	if c.check {
		original = input.Clone()
	}
	start := time.Now()
	result, err := input.Sort(ctx, s, c.request)
	elapsed := time.Since(start)
	if err == nil && c.check {
		c.stages.begin("checking", -1)
		witness := cpu.New(cpu.Config{})
		defer witness.Close()
		err = original.Check(ctx, witness, c.request, result)
	}
	return result, elapsed, err
}

func (c *sortCommand) write(command *cobra.Command, result *array.Array, inputFormat array.Format) error {
	stdout := command.OutOrStdout()
	write := func(w io.Writer) error { return result.Write(w, cmp.Or(c.to, inputFormat), c.stages.begin) }
	switch {
	case c.output != "" && c.output != "-":
		return replaceFile(command.Context(), c.output, write)
	case c.output == "" && c.random != "":
		return nil
	case isTerminal(stdout):
		inputFormat = array.Text
		c.stages.stop()
	}
	return write(stdout)
}
