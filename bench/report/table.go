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
	{"Peer, pageable", right, func(r measure.Result) string { return measure.FormatSeconds(r.PageableSeconds) }},
	{"Speed", right, func(r measure.Result) string { return ratio("%.2fx", r.PageableSeconds, r.Seconds) }},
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

// markdown makes a table. Its first lines are the titles and the alignments.
func markdown(lines ...[]string) (text string) {
	for _, cells := range lines {
		text += "| " + strings.Join(cells, " | ") + " |\n"
	}
	return text
}

// listTable has a line for each result, and leaves out the columns that are empty.
func listTable(results []measure.Result) string {
	lines := make([][]string, 2+len(results))
	for _, c := range columns {
		if slices.ContainsFunc(results, func(r measure.Result) bool { return c.cell(r) != "" }) {
			lines[0], lines[1] = append(lines[0], c.title), append(lines[1], c.alignment)
			for i, r := range results {
				lines[2+i] = append(lines[2+i], c.cell(r))
			}
		}
	}
	return markdown(lines...)
}

func summaryTable(results []measure.Result) string {
	lines := [][]string{{"Keys", "Sets", "Geometric mean", "Worst", "Which", "Mean, one call at a time"}, {left, right, right, right, left, right}}
	for _, s := range measure.Summarize(results) {
		lines = append(lines, []string{
			s.Class + " " + s.Shape, fmt.Sprint(s.Rows), fmt.Sprintf("**%.2fx**", s.Mean), fmt.Sprintf("**%.2fx**", s.Worst.Speed()),
			"`" + s.Worst.Row.String() + "`", ratio("%.2fx", s.AloneMean, 1),
		})
	}
	return markdown(lines...)
}

// crossTable puts each result's speed and time on the line and in the column that place names.
func crossTable(results []measure.Result, place func(measure.Row) (line, column string)) string {
	titles, alignments := []string{"Keys"}, []string{left}
	var names []string
	cells := map[[2]string]string{}
	for _, r := range results {
		name, title := place(r.Row)
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		if !slices.Contains(titles, title) {
			titles, alignments = append(titles, title), append(alignments, right)
		}
		cells[[2]string{name, title}] = ratio("**%.2fx** ", r.PeerSeconds, r.Seconds) + measure.FormatSeconds(r.Seconds) + r.Refused
	}
	lines := [][]string{titles, alignments}
	for _, name := range names {
		line := []string{"`" + name + "`"}
		for _, title := range titles[1:] {
			line = append(line, cells[[2]string{name, title}])
		}
		lines = append(lines, line)
	}
	return summaryTable(results) + "\n" + markdown(lines...)
}

func kindsTable(results []measure.Result) string {
	return crossTable(results, func(r measure.Row) (string, string) {
		return fmt.Sprintf("%s:%s", r.Type, r.Distribution), fmt.Sprint(measure.FormatCount(r.N()), " ", r.Work)
	})
}

func worstTable(results []measure.Result) string {
	return crossTable(results, func(r measure.Row) (string, string) {
		return string(r.Distribution), fmt.Sprintf("%s %s %s", measure.FormatCount(r.N()), r.Type, r.Work)
	})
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
