package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/measure"
)

// A resultTable prints each result as it comes, so its columns have fixed widths.
type resultTable struct {
	out     io.Writer
	json    bool     // print lines of JSON instead
	devices []string // those already named
	wrong   int
	err     error // the first from out
}

func (t *resultTable) add(r measure.Result) {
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
		fmt.Fprintf(&text, "%-40s %s %s\n", r.Row, measure.FormatTuning(r.Tuning), reason)
	} else {
		var speed string
		if r.Peer != "" {
			speed = fmt.Sprintf("%.2fx", r.PeerSeconds/r.Seconds)
		}
		line(r.Row, measure.FormatSeconds(r.Seconds), fmt.Sprintf("%.1f", r.KeysPerSecond()/1e6), r.Peer,
			measure.FormatSeconds(r.PeerSeconds), speed, measure.FormatSeconds(r.Latency), measure.FormatSeconds(r.HostSeconds), measure.FormatTuning(r.Tuning))
	}
	for _, step := range r.Steps {
		fmt.Fprintf(&text, "  %-24s %6d groups %10s\n", step.Kernel, step.Groups, measure.FormatSeconds(step.Seconds))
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
