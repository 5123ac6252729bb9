package measure

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
)

// CUB holds what the harness in bench/cub measured, by its name for each row.
type CUB map[string]cubResult

type cubResult struct {
	Row, Version     string
	Seconds, Latency float64
	Checksum         uint64
}

// RunCUB runs the harness once, on those rows that CUB has a peer for.
func RunCUB(ctx context.Context, harness string, rows []Row) (CUB, error) {
	var names []string
	for _, row := range rows {
		if name := row.cubName(); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, harness, names...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("CUB harness: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	results := CUB{}
	for line := range bytes.Lines(output) {
		var result cubResult
		if err := json.Unmarshal(line, &result); err != nil {
			return nil, fmt.Errorf("CUB harness: %w", err)
		}
		results[result.Row] = result
	}
	return results, nil
}

func (r Row) cubName() string {
	switch {
	case r.Place == OnDevice && r.Slices == 1:
		return fmt.Sprintf("%s:%s:%s:%d", r.Work, r.Type, r.Distribution, r.N())
	case r.Place == OnDevice && r.Work == Keys && (r.Layout == Rows || r.Layout == Segments):
		return fmt.Sprintf("axis:%s:%s:%dx%d", r.Type, r.Distribution, r.Slices, r.Length)
	case r.Place == GPU && r.Work == Keys && r.Slices == 1:
		return fmt.Sprintf("host:%s:%s:%d", r.Type, r.Distribution, r.N())
	}
	return ""
}
