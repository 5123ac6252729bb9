package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/array"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/records"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/internal/memory"
)

// sortFlags are the flags as they were given, and what resolve makes of them.
type sortFlags struct {
	gpu                                  gpuFlags
	backend, output, tempDir, random     string
	memory, typeName, delimiter, decimal string
	lines, unique, noHeader              bool

	numbers array.Options
	table   table.Options
	budget  array.Budget
}

func newSortCommand() *cobra.Command {
	var c sortCommand
	command := &cobra.Command{
		Use:   "sort [FILE]...",
		Short: "Sort numbers, lines or a table, of any size",
		Long: `Sort the FILEs together, or standard input. Ties keep their order.

  numbers   one to a line, by exact value; or a NumPy .npy file; or with --type raw binary
  --lines   any lines, by their bytes, as LC_ALL=C sort does
  --by      CSV or TSV, by columns. The header stays on top, rows are not rewritten,
            and empty cells go last.

A column of --by is a name or a position from 1. After it may come :desc, and a type
that is otherwise inferred: :text, :number, :date, or :dmy or :mdy for 01/02/2024.
What does not fit in memory goes through temporary files.`,
		Example: `  lanesort sort numbers.txt -o numbers.txt
  lanesort sort sales.csv --by city,price:desc -o sorted.csv
  lanesort sort a.log b.log --lines --unique --memory 512M
  lanesort sort logits.npy --descending --top 50 --argsort -o best.npy
  lanesort sort --random 10000000 --check`,
		RunE: c.run,
	}
	c.register(command.Flags())
	return command
}

func (f *sortFlags) register(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "write to this `file`, which is replaced only on success and may be an input")
	flags.BoolVar(&f.lines, "lines", false, "sort lines of text")
	flags.StringSliceVar(&f.table.By, "by", nil, "sort a table by these `columns`, such as city,price:desc")
	flags.BoolVar(&f.numbers.Descending, "descending", false, "largest first")
	flags.BoolVar(&f.numbers.NaNLast, "nan-last", false, "put NaNs last, as NumPy does; otherwise they are the smallest numbers")
	flags.BoolVar(&f.unique, "unique", false, "keep only the first of those that tie")
	flags.IntVar(&f.numbers.Top, "top", 0, "write only the first `K`: the smallest, or with --descending the largest")
	flags.BoolVar(&f.numbers.Indices, "argsort", false, "write the positions that sort the input, counted from 0")
	flags.StringVar(&f.memory, "memory", "", "use about this `size` of memory, such as 512M or 4G (default: half of what is free)")
	flags.StringVar(&f.tempDir, "temp-dir", "", "the `folder` for what does not fit in memory (default: $TMPDIR, or the system's)")
	flags.IntVar(&f.table.HeaderLine, "header", 0, "the header is on this `line`, below any titles (default: by the contents)")
	flags.BoolVar(&f.noHeader, "no-header", false, "the first row is data")
	flags.StringVar(&f.delimiter, "delimiter", "", "the `character` between cells, or tab (default: by the contents)")
	flags.BoolVar(&f.table.NoQuotes, "no-quotes", false, "a quote in a table is a character like any other")
	flags.StringVar(&f.decimal, "decimal", "", "the decimal `mark`, point or comma; the other sets off thousands")
	flags.IntVar(&f.numbers.Axis, "axis", -1, "the axis of a NumPy array to sort along")
	flags.StringVar(&f.typeName, "type", "", "the input is raw little-endian binary of this `type`, such as uint32 or f64")
	flags.StringVar((*string)(&f.numbers.From), "from", "", "the numbers' `format`: text, npy or raw (default: by the contents and --type)")
	flags.StringVar((*string)(&f.numbers.To), "to", "", "the `format` to write them in (default: by the extension of --output, else the input's)")
	flags.StringVar(&f.random, "random", "", "sort `N` random numbers, uint32 unless --type says otherwise")
	flags.BoolVar(&f.budget.Check, "check", false, "prove the result right")
	flags.StringVar(&f.backend, "backend", "auto", "auto, cpu, gpu or simt")
	f.gpu.register(flags)
}

// conflicts lists, for a flag, those that mean nothing beside it.
var conflicts = [][]string{
	{"lines", "by", "random", "type", "from", "to", "axis", "nan-last", "header", "no-header", "decimal"},
	{"by", "random", "type", "from", "to", "axis"},
	{"random", "unique", "header", "no-header", "decimal"},
	{"header", "no-header"},
}

// resolve checks the flags and fills in what follows from them.
func (f *sortFlags) resolve(flags *pflag.FlagSet, args []string) error {
	for _, names := range conflicts {
		for _, other := range names[1:] {
			if flags.Changed(names[0]) && flags.Changed(other) {
				return fmt.Errorf("--%s does not go with --%s", other, names[0])
			}
		}
	}
	switch {
	case f.numbers.Top < 0:
		return fmt.Errorf("--top %d is negative", f.numbers.Top)
	case f.random != "" && len(args) > 0:
		return errors.New("--random takes the place of a file; give one or the other")
	case flags.Changed("by") && len(f.table.By) == 0:
		return errors.New("--by names no column")
	case f.table.By == nil && (f.delimiter != "" || f.table.NoQuotes):
		return errors.New("--delimiter and --no-quotes are for a table; name its columns with --by")
	case f.table.HeaderLine < 0:
		return fmt.Errorf("--header %d is negative", f.table.HeaderLine)
	case f.noHeader, flags.Changed("header") && f.table.HeaderLine == 0:
		f.table.HeaderLine = records.NoHeader
	}
	if !flags.Changed("top") {
		f.numbers.Top = array.All
	}
	return cmp.Or(f.resolveFormats(), f.resolveText(), f.resolveMemory())
}

var formatByExtension = map[string]array.Format{
	".txt": array.Text, ".csv": array.CSV, ".tsv": array.TSV, ".npy": array.NPY, ".bin": array.Raw, ".raw": array.Raw,
}

func (f *sortFlags) resolveFormats() (err error) {
	n := &f.numbers
	for flag, format := range map[string]*array.Format{"--from": &n.From, "--to": &n.To} {
		if *format != "" {
			if *format, err = parseName(flag, string(*format), array.Text, array.NPY, array.Raw); err != nil {
				return err
			}
		}
	}
	named := formatByExtension[strings.ToLower(filepath.Ext(f.output))]
	if n.To == "" || n.To == array.Text && named.IsText() {
		n.To = named
	}
	if (f.lines || f.table.By != nil) && n.To == array.NPY {
		return fmt.Errorf("lines and tables are written as text, but %s would be taken for a NumPy file", f.output)
	}
	if f.random != "" {
		f.typeName = cmp.Or(f.typeName, "uint32")
	}
	if f.typeName != "" {
		n.Type, err = array.ParseType(f.typeName)
	}
	return err
}

func (f *sortFlags) resolveText() error {
	switch strings.ToLower(f.decimal) {
	case "":
	case "point", ".":
		f.table.Decimal = new(sortkey.DecimalPoint)
	case "comma", ",":
		f.table.Decimal = new(sortkey.DecimalComma)
	default:
		return fmt.Errorf("--decimal %q is not one of point, comma", f.decimal)
	}
	switch d := f.delimiter; {
	case d == "tab" || d == `\t`:
		f.table.Delimiter = '\t'
	case len(d) == 1 && !strings.ContainsAny(d, "\"\r\n"):
		f.table.Delimiter = d[0]
	case d != "":
		return fmt.Errorf("--delimiter %q is not tab, or one ASCII character other than a quote", d)
	}
	f.table.Order = sortkey.Order{Descending: f.numbers.Descending, NaNLast: f.numbers.NaNLast}
	f.numbers.HeaderLine, f.numbers.Decimal = f.table.HeaderLine, f.table.Decimal
	return nil
}

const (
	// leastMemory is far below what is of use, but catches a size without its unit.
	leastMemory = 64 << 10
	// leastRoom is little beside what the process has taken already.
	leastRoom = 4 << 20
)

var sizePattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+) ?(?i:([kmgt])i?)?(?i:b)?$`)

func (f *sortFlags) resolveMemory() error {
	if f.tempDir != "" {
		if info, err := os.Stat(f.tempDir); err != nil || !info.IsDir() {
			return fmt.Errorf("--temp-dir %s is not a folder", f.tempDir)
		}
	}
	room := max(memory.Budget(), leastRoom)
	if f.budget.Bytes, f.budget.Stated = room, f.memory != ""; !f.budget.Stated {
		return nil
	}
	match := sizePattern.FindStringSubmatch(f.memory)
	if match == nil {
		return fmt.Errorf("--memory %q is not a size, such as 512M or 4G", f.memory)
	}
	size, _ := strconv.ParseFloat(match[1], 64)
	if match[2] != "" {
		size = math.Ldexp(size, 10+10*strings.Index("kmgt", strings.ToLower(match[2])))
	}
	if size < leastMemory {
		return fmt.Errorf("--memory %s is under 64K; give a unit, as in 512M or 4G", f.memory)
	}
	// To take more than there is would end in the runtime's own report, or the kernel's.
	f.budget.Bytes = int64(min(size, 1.5*float64(room)))
	return nil
}
