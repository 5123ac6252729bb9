package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/measure"
)

type probeCommand struct {
	gpu          gpuFlags
	lists        tuningLists
	keyType, n   string
	values, json bool
}

// A probeReport holds bandwidths in GB/s, of bytes read and written.
type probeReport struct {
	Device        string           `json:"device"`
	Row           measure.Row      `json:"row"`
	CopyBandwidth float64          `json:"copyBandwidth"`
	Default       probeResult      `json:"default"`
	Ran           []probeResult    `json:"ran"` // fastest first
	Refused       []measure.Result `json:"refused"`
	Wrong         []measure.Result `json:"wrong"`
	Best          string           `json:"best,omitempty"` // Go source
}

type probeResult struct {
	measure.Result
	PassBandwidth float64 `json:"passBandwidth,omitempty"`
}

func newProbeCommand() *cobra.Command {
	c := probeCommand{lists: tuningLists{
		algorithms: []string{"onesweep"}, rankings: []string{"ballot", "barrier", "atomic"},
		workgroupSizes: []int{128, 256, 512, 768}, keysPerThread: []int{4, 7, 11, 15, 19, 22},
	}}
	command := &cobra.Command{
		Use:   "probe",
		Short: "Find the best Tuning for this GPU",
		Long: "Time the radix sort under each combination of ranking, workgroup size and keys per thread,\n" +
			"with uniform keys on the device. Every result is checked on the CPU.",
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.keyType, "type", "u32", "the keys' type: u32, i32, f32, u64, i64 or f64")
	flags.BoolVar(&c.values, "values", false, "sort pairs, with 32-bit values")
	flags.StringVar(&c.n, "keys", "2^24", "how many keys to sort; with --allow-software the default is 2^18")
	c.lists.register(flags)
	c.gpu.register(flags)
	flags.BoolVar(&c.json, "json", false, "print JSON")
	return command
}

func (c *probeCommand) row(command *cobra.Command) (measure.Row, error) {
	if c.gpu.allowSoftware && !command.Flags().Changed("keys") {
		c.n = "2^18"
	}
	keyType, err := parseName("--type", c.keyType, measure.Types...)
	if err != nil {
		return measure.Row{}, err
	}
	n, err := measure.ParseCount(c.n)
	if err != nil {
		return measure.Row{}, fmt.Errorf("--keys: %w", err)
	}
	work := measure.Keys
	if c.values {
		work = measure.Pairs
	}
	rows, err := measure.ParseRows(fmt.Sprintf("%s:%s:%d", work, keyType, n))
	if err != nil {
		return measure.Row{}, err
	}
	return rows[0], nil
}

func (c *probeCommand) run(command *cobra.Command, _ []string) (err error) {
	config, configErr := c.gpu.config()
	tunings, tuningsErr := c.lists.tunings()
	row, rowErr := c.row(command)
	if err := cmp.Or(configErr, tuningsErr, rowErr); err != nil {
		return err
	}
	bench := newBench(config)
	defer func() { err = errors.Join(err, bench.Close()) }()
	progress := newProgress(command.ErrOrStderr(), "probing", int64(len(tunings)))
	report, err := probe(command.Context(), bench, row, tunings, func() { _ = progress.Add(1) })
	if err = cmp.Or(err, progress.Close()); err != nil {
		return err
	}
	err = show(command, c.json, report, report.print)
	switch {
	case len(report.Wrong) > 0:
		return fmt.Errorf("%d tunings sorted wrongly; please report this with the output above", len(report.Wrong))
	case len(report.Ran) == 0:
		return errors.New("every tuning was refused")
	}
	return err
}

func probe(ctx context.Context, bench *measure.Bench, row measure.Row, tunings []lanesort.Tuning, advance func()) (*probeReport, error) {
	report := &probeReport{Row: row}
	record := func(r measure.Result) (result probeResult, ran bool) {
		switch {
		case r.Refused != "":
			report.Refused = append(report.Refused, r)
		case r.Wrong != "":
			report.Wrong = append(report.Wrong, r)
		case r.PassSeconds > 0:
			return probeResult{r, bandwidth(row, r.PassSeconds)}, true
		}
		return probeResult{Result: r}, r.Seconds != 0
	}
	copyRow := row
	copyRow.Work = measure.Copy
	err := bench.Run(ctx, copyRow, nil, func(r measure.Result) {
		if _, ran := record(r); ran {
			report.Device, report.CopyBandwidth = r.Device, bandwidth(copyRow, r.Seconds)
		}
	})
	if err == nil {
		err = bench.Run(ctx, row, []lanesort.Tuning{{}}, func(r measure.Result) { report.Default, _ = record(r) })
	}
	if err != nil {
		return nil, err
	}
	bench.Passes = true
	err = bench.Run(ctx, row, tunings, func(r measure.Result) {
		if result, ran := record(r); ran {
			report.Ran = append(report.Ran, result)
		}
		advance()
	})
	slices.SortStableFunc(report.Ran, func(a, b probeResult) int { return cmp.Compare(a.Seconds, b.Seconds) })
	if len(report.Ran) > 0 {
		report.Best = goSyntax(report.Ran[0].Tuning)
	}
	return report, err
}

// bandwidth is that of a kernel that reads and writes all the row's data once.
func bandwidth(row measure.Row, seconds float64) float64 {
	return 2 * float64(row.Bytes()) / seconds / 1e9
}

func (p *probeReport) print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s, %s\nA copy kernel moves %.4g GB/s.\n\n", p.Device, p.Row, p.CopyBandwidth)
	fmt.Fprintln(w, "tuning\tsort\tMkeys/s\ta pass\tGB/s\tof a copy's")
	for _, r := range p.Ran {
		fmt.Fprintf(w, "%s\t%s\t%.1f", measure.FormatTuning(r.Tuning), measure.FormatSeconds(r.Seconds), r.KeysPerSecond()/1e6)
		if r.PassBandwidth > 0 {
			fmt.Fprintf(w, "\t%s\t%.4g\t%.0f%%\n", measure.FormatSeconds(r.PassSeconds), r.PassBandwidth, 100*r.PassBandwidth/p.CopyBandwidth)
		} else {
			fmt.Fprintln(w, "\t-\t-\t-")
		}
	}
	if len(p.Refused)+len(p.Wrong) > 0 {
		fmt.Fprintln(w)
	}
	for _, r := range slices.Concat(p.Refused, p.Wrong) {
		fmt.Fprintf(w, "%s\t%s\n", measure.FormatTuning(r.Tuning), failure(r))
	}
	if p.Default.Seconds != 0 {
		fmt.Fprintf(w, "\nThe default, %s, takes %s.\n", measure.FormatTuning(p.Default.Tuning), measure.FormatSeconds(p.Default.Seconds))
	}
	if p.Best != "" {
		fmt.Fprintf(w, "The fastest tuning takes %s:\n\n    %s\n", measure.FormatSeconds(p.Ran[0].Seconds), p.Best)
	}
	return w.Flush()
}
