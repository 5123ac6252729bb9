package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/measure"
)

type column struct {
	title, alignment string
	cell             func(measure.Result) string
}

const left, right = "---", "--:"

var columns = []column{
	{"Row", left, func(r measure.Result) string { return "`" + r.Row.String() + "`" }},
	{"Time", right, func(r measure.Result) string { return measure.FormatSeconds(r.Seconds) }},
	{"Mkeys/s", right, func(r measure.Result) string { return ratio("%.0f", float64(r.Row.N())/1e6, r.Seconds) }},
	{"Peer", left, func(r measure.Result) string { return r.Peer }},
	{"Its time", right, func(r measure.Result) string { return measure.FormatSeconds(r.PeerSeconds) }},
	{"Speed", right, func(r measure.Result) string { return ratio("**%.2fx**", r.PeerSeconds, r.Seconds) }},
	{"Device MiB", right, func(r measure.Result) string { return ratio("%.0f", float64(r.DeviceBytes), 1<<20) }},
	{"Kernels", left, func(r measure.Result) string { return measure.FormatTuning(r.Tuning) }},
	{"Refused", left, func(r measure.Result) string { return r.Refused }},
}

func ratio(format string, a, b float64) string {
	if a == 0 || b == 0 {
		return ""
	}
	return fmt.Sprintf(format, a/b)
}

// table leaves out the columns that are empty.
func table(results []measure.Result) string {
	used := slices.DeleteFunc(slices.Clone(columns), func(c column) bool {
		return !slices.ContainsFunc(results, func(r measure.Result) bool { return c.cell(r) != "" })
	})
	var text strings.Builder
	line := func(cell func(column) string) {
		for _, c := range used {
			fmt.Fprintf(&text, "| %s ", cell(c))
		}
		text.WriteString("|\n")
	}
	line(func(c column) string { return c.title })
	line(func(c column) string { return c.alignment })
	for _, r := range results {
		line(func(c column) string { return c.cell(r) })
	}
	fmt.Fprintf(&text, "\nMeasured on %s.\n", devices(results))
	return text.String()
}

func devices(results []measure.Result) string {
	var names []string
	for _, r := range results {
		if r.Device != "" && r.Row.Place != measure.OneCore && !slices.Contains(names, r.Device) {
			names = append(names, r.Device)
		}
	}
	return strings.Join(names, " and ")
}
