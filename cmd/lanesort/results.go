package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/lanesort/lanesort/internal/measure"
)

// A resultTable prints each result as it comes, so its columns have fixed widths.
type resultTable struct {
	out     io.Writer
	json    bool     // print lines of JSON instead
	devices []string // those already named
	all     []measure.Result
	wrong   int
	err     error // the first from out
}

func (t *resultTable) add(r measure.Result) {
	t.all = append(t.all, r)
	if r.Wrong != "" {
		t.wrong++
	}
	switch {
	case t.err != nil:
	case t.json:
		t.err = json.NewEncoder(t.out).Encode(r)
	default:
		t.err = t.print(r)
	}
}

func (t *resultTable) print(r measure.Result) error {
	var text strings.Builder
	line := func(cells ...any) {
		text.WriteString(strings.TrimRight(fmt.Sprintf("%-44s %10s %8s  %-15s %10s %7s %10s %10s  %s", cells...), " ") + "\n")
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
		fmt.Fprintf(&text, "%-44s %s %s\n", r.Row, measure.FormatTuning(r.Tuning), reason)
	} else {
		var speed string
		if r.Peer != "" {
			speed = fmt.Sprintf("%.2fx", r.Speed())
		}
		line(r.Row, measure.FormatSeconds(r.Seconds), fmt.Sprintf("%.1f", r.KeysPerSecond()/1e6), r.Peer,
			measure.FormatSeconds(r.PeerSeconds), speed, measure.FormatSeconds(r.Latency), measure.FormatSeconds(r.HostSeconds), measure.FormatTuning(r.Tuning))
	}
	if r.PageableSeconds > 0 {
		line("", "", "", "pageable", measure.FormatSeconds(r.PageableSeconds), fmt.Sprintf("%.2fx", r.PageableSeconds/r.Seconds), "", "", "")
	}
	for _, step := range r.Steps {
		groups := map[bool]string{false: "groups", true: "indirect"}[step.Indirect]
		fmt.Fprintf(&text, "  %-24s %6d %-8s %10s\n", step.Kernel, step.Groups, groups, measure.FormatSeconds(step.Seconds))
	}
	_, err := io.WriteString(t.out, text.String())
	return err
}

// summarize prints the mean and the worst speed of each group that has several rows.
func (t *resultTable) summarize() {
	summaries := slices.DeleteFunc(measure.Summarize(t.all), func(s measure.Summary) bool { return s.Rows < 2 })
	if t.json || t.err != nil || len(summaries) == 0 {
		return
	}
	w := tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\ngroup\trows\tgeometric mean\tby latency\tworst")
	for _, s := range summaries {
		var alone string
		if s.AloneMean > 0 {
			alone = fmt.Sprintf("%.2fx", s.AloneMean)
		}
		fmt.Fprintf(w, "%s, %s %s %s\t%d\t%.2fx\t%s\t%.2fx %s\n",
			s.Place, s.Class, s.Shape, measure.FormatTuning(s.Tuning), s.Rows, s.Mean, alone, s.Worst.Speed(), s.Worst.Row)
	}
	t.err = w.Flush()
}

// failure says why a result has no time, if it has none.
func failure(r measure.Result) string {
	if r.Wrong != "" {
		return "FAILED: " + r.Wrong
	}
	return cause(r.Refused)
}
