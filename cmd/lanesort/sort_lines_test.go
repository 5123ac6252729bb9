package main

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestLinesAreInByteOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	lines := make([]string, 40_000)
	for i := range lines {
		line := make([]byte, random.IntN(16))
		for j := range line {
			line[j] = "\x00\x01\t\x0b\ra\xef\xff"[random.IntN(8)]
		}
		lines[i] = string(line)
	}
	lines[0], lines[len(lines)-1] = "\xef\xbb\xbf", strings.Repeat("a", 300_000) // longer than a block
	input := strings.Join(lines, "\n")
	slices.Sort(lines)
	falling := slices.Clone(lines)
	slices.Reverse(falling)
	unique := slices.Compact(slices.Clone(lines))
	for flags, want := range map[string][]string{
		"":                            lines,
		"--memory 64K --check":        lines,
		"--descending":                falling,
		"--unique --memory 64K":       unique,
		"--top 10 --descending":       falling[:10],
		"--top 3000 --unique":         unique[:3000],
		"--top 9000 --memory 64K":     lines[:9000],
		"--top 3000 --unique --check": unique[:3000],
	} {
		requireOutputs(t, sortCase{input, "--lines " + flags, strings.Join(want, "\n") + "\n"})
	}
	requireOutputs(t, sortCase{"", "--lines", ""}, sortCase{"b\na\nb\n", "--lines --descending --argsort", "0\n2\n1\n"})
}

// endless gives its byte for ever, and counts how many were taken.
type endless struct {
	fill  byte
	taken int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.fill
	}
	e.taken += len(p)
	return len(p), nil
}

func TestARecordPastTheLimitIsRefusedEarly(t *testing.T) {
	for flags, start := range map[string]string{"--lines": "a\nb\n", "--by x": "x,y\n1,2\n3,\"\n", "": "1\n2\n"} {
		rest := &endless{fill: '7'}
		command := newRootCommand()
		command.SetArgs(strings.Fields("sort --memory 1M " + flags))
		command.SetIn(io.MultiReader(strings.NewReader(start), rest))
		if err := command.Execute(); err == nil || !strings.Contains(err.Error(), "line 3: the record and its key are over the limit of 1048576 bytes") || rest.taken > 4<<20 {
			t.Errorf("%s gives %v after %d bytes", flags, err, rest.taken)
		}
	}
}
