package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/simt"
)

// A checkCell is one run.
type checkCell struct {
	Schedule string `json:"schedule"`
	Width    int    `json:"width"`
	Seed     uint64 `json:"seed"`
	Outcome  string `json:"outcome"`

	Kind     string      `json:"kind,omitempty"`
	Variable string      `json:"variable,omitempty"`
	Sites    []checkSite `json:"sites,omitempty"`
	Reason   string      `json:"reason,omitempty"`
	Replay   string      `json:"replay,omitempty"`

	schedule simt.Schedule
}

type checkSite struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	Workgroup  int    `json:"workgroup"`
	Invocation int    `json:"invocation"`
	Lane       int    `json:"lane"`
}

// simulate returns the contents of the buffers after a run.
func (c *checkCommand) simulate(ctx context.Context, cell *checkCell) ([][]byte, error) {
	config, results := c.config, make([][]byte, len(c.buffers))
	config.SubgroupWidth, config.Schedule = cell.Width, cell.schedule
	dispatches := slices.Clone(c.dispatches)
	for i, b := range c.buffers {
		results[i] = bytes.Clone(b.data)
		for j := range dispatches {
			dispatches[j].Bindings = append(dispatches[j].Bindings, simt.Bind(b.Group, b.Binding, results[i]))
		}
	}
	err := c.module.Run(ctx, config, dispatches...)
	if fault, ok := errors.AsType[*simt.Fault](err); ok && !errors.Is(err, lanesort.ErrInvalid) {
		cell.Outcome, cell.Kind, cell.Variable = failed, fault.Kind.String(), fault.Variable
		cell.Reason, _, _ = strings.Cut(strings.TrimPrefix(fault.Error(), "simt: "), "\n\treplay with")
		for _, site := range fault.Sites {
			cell.Sites = append(cell.Sites, checkSite(site))
		}
		return nil, nil
	} else if ok && fault.Kind == simt.LimitExceeded {
		err = fmt.Errorf("%w\n\t--limits chooses another device", err)
	}
	return results, err
}

// simulateAll fills in the cells. It returns the results that they were compared
// with: those of the first run without a fault, nearest to 32 lanes.
func (c *checkCommand) simulateAll(command *cobra.Command, path string, cells []checkCell) (reference [][]byte, err error) {
	ctx, queue := command.Context(), make([]*checkCell, len(cells))
	for i := range cells {
		queue[i] = &cells[i]
	}
	distance := func(cell *checkCell) int { return max(cell.Width/32, 32/cell.Width) }
	slices.SortStableFunc(queue, func(a, b *checkCell) int { return cmp.Compare(distance(a), distance(b)) })
	progress := newProgress(command.ErrOrStderr(), "simulating", int64(len(cells)))
	var usual *checkCell
	judge := func(cell *checkCell) error {
		results, err := c.simulate(ctx, cell)
		switch _ = progress.Add(1); {
		case err != nil:
		case cell.Outcome == failed:
			cell.Replay = replay(command, fmt.Sprintf("%s --width %d --schedule %s", quoted(path), cell.Width, cell.Schedule), "width", "schedule", "out")
		case usual == nil:
			usual, reference = cell, results
		case c.differs(path, cell, results, usual, reference):
			cell.Replay = replay(command, fmt.Sprintf("%s --width %s --schedule %s", quoted(path),
				either(usual.Width, cell.Width), either(usual.Schedule, cell.Schedule)), "width", "schedule", "out")
		}
		return err
	}
	for ; usual == nil && len(queue) > 0 && err == nil; queue = queue[1:] {
		err = judge(queue[0])
	}
	errs := make([]error, len(queue))
	if err == nil {
		err = workers.NewPool(0).For(ctx, len(queue), func(i int) { errs[i] = judge(queue[i]) })
	}
	return reference, cmp.Or(err, cmp.Or(errs...), progress.Close())
}

func either[T comparable](a, b T) string {
	if a == b {
		return fmt.Sprint(a)
	}
	return fmt.Sprint(a, ",", b)
}

// differs fails a cell whose results are not those of the usual one.
func (c *checkCommand) differs(path string, cell *checkCell, results [][]byte, usual *checkCell, reference [][]byte) bool {
	for i, b := range c.buffers {
		if name, got, want, differs := b.FirstDifference(results[i], reference[i], c.tolerance); differs && !b.scratch {
			cell.Outcome, cell.Kind, cell.Variable = failed, simt.Disagreement.String(), b.Name
			cell.Sites = []checkSite{{File: path, Line: b.Line, Workgroup: -1, Invocation: -1, Lane: -1}}
			cell.Reason = fmt.Sprintf("%s: %s, in binding %d:%d, is %s here, and %s at %d lanes under %s\n\t%s:%d",
				cell.Kind, name, b.Group, b.Binding, got, want, usual.Width, usual.Schedule, path, b.Line)
			return true
		}
	}
	return false
}

// print gives the kind of fault in each cell, and then each fault once for its kind and lines.
func (c *checkCommand) print(out io.Writer, cells []checkCell) error {
	var (
		matrix []widthCell
		seen   = map[string]bool{}
	)
	for _, cell := range cells {
		shown := widthCell{Case: cell.Schedule, Width: cell.Width, Outcome: cmp.Or(cell.Kind, cell.Outcome)}
		var lines []int
		for _, site := range cell.Sites {
			lines = append(lines, site.Line)
		}
		slices.Sort(lines)
		if key := fmt.Sprint(cell.Kind, lines); !seen[key] {
			seen[key], shown.Reason, shown.Replay = true, cell.Reason, cell.Replay
		}
		matrix = append(matrix, shown)
	}
	return printMatrix(out, c.widths, matrix)
}
