package simt_test

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/simt"
)

func without(line device.Origin) mutation {
	return func(shader *device.Shader, lines []string) {
		for i, origin := range shader.Origins {
			if origin == line {
				lines[i] = ""
			}
		}
	}
}

// namesInFiles finds a pattern in the kernel files. It names each line that has
// it by file, function and ordinal, which outlast most edits.
func namesInFiles(t *testing.T, pattern *regexp.Regexp) map[device.Origin]string {
	t.Helper()
	entries, _ := fs.Glob(kernels.Files, "*.wgsl")
	shared, _ := fs.Glob(kernels.Files, "*/*.wgsl")
	names := map[device.Origin]string{}
	for _, path := range slices.Concat(entries, shared) {
		text, err := fs.ReadFile(kernels.Files, path)
		if err != nil {
			t.Fatal(err)
		}
		file, function, seen := filepath.Base(path), "", map[string]int{}
		for i, line := range strings.Split(string(text), "\n") {
			if rest, ok := strings.CutPrefix(line, "fn "); ok {
				function, _, _ = strings.Cut(rest, "(")
			}
			if pattern.MatchString(line) {
				seen[function]++
				names[device.Origin{File: file, Line: i + 1}] = fmt.Sprintf("%s %s %d", file, function, seen[function])
			}
		}
	}
	if len(names) == 0 {
		t.Fatalf("no kernel file has %s", pattern)
	}
	return names
}

// mostDrawnTrials bounds the search for a trial that shows a line to be needed.
const mostDrawnTrials = 150

// removeEach removes each line with the pattern in turn, and wants some trial to fail.
func removeEach(t *testing.T, pattern string) {
	t.Helper()
	if testing.Short() {
		t.Skip("mutants take a while")
	}
	alive := namesInFiles(t, regexp.MustCompile(pattern))
	mutants, seed := len(alive), 0
	for _, tr := range rareTrials {
		kill(t, tr, alive)
	}
	for ; len(alive) > 0 && seed < mostDrawnTrials; seed++ {
		kill(t, drawnTrial(seed), alive)
	}
	t.Logf("%d mutants took %d drawn trials", mutants, seed)
	for origin, name := range alive {
		t.Errorf("%q (line %d) can be removed unnoticed: delete it, or add to rareTrials", name, origin.Line)
	}
}

// kill takes from alive the lines without which a trial fails.
func kill(t *testing.T, tr trial, alive map[device.Origin]string) {
	t.Helper()
	compiled := map[device.Origin]bool{}
	err := tr.run(t, func(shader *device.Shader, _ []string) {
		for _, origin := range shader.Origins {
			if name := alive[origin]; name != "" && strings.HasPrefix(name, tr.aim) {
				compiled[origin] = true
			}
		}
	})
	if err != nil {
		t.Fatalf("without any mutation, on %+v: %v", tr.config, err)
	}
	for line := range compiled {
		if caught(t, tr.run(t, without(line))) {
			delete(alive, line)
		}
	}
}

// caught reports whether a mutant failed, and not merely to compile.
func caught(t *testing.T, err error) bool {
	t.Helper()
	fault, isFault := errors.AsType[*simt.Fault](err)
	if isFault && fault.Kind == simt.InvalidShader || !isFault && err != nil && !errors.Is(err, errWrong) {
		t.Fatalf("the mutant is malformed: %v", err)
	}
	return err != nil
}

func TestEveryBarrierIsNeeded(t *testing.T) {
	removeEach(t, `^\s*\w+Barrier\(\);`)
}

// This covers the zeroing of workgroup memory, and of the next pass's status table.
func TestEveryZeroingIsNeeded(t *testing.T) {
	removeEach(t, `^\s*atomicStore\(.*, 0u\);`)
}

// replacing rewrites the lines of a kernel that match, and wants there to be some.
func replacing(t *testing.T, kernel, pattern, replacement string) mutation {
	t.Helper()
	matcher, matched := regexp.MustCompile(pattern), false
	t.Cleanup(func() {
		if !matched {
			t.Errorf("kernel %s no longer has %s", kernel, pattern)
		}
	})
	return func(shader *device.Shader, lines []string) {
		for i, line := range lines {
			if shader.Name == kernel && matcher.MatchString(line) {
				lines[i], matched = matcher.ReplaceAllString(line, replacement), true
			}
		}
	}
}

func TestMutantsOfOneSweep(t *testing.T) {
	stalling := trial{config: starving(32, oneSweep(lanesort.Barrier, 64, 2)), job: sortKeys(random[uint32](3 * 128))}
	fewGroups := stalling
	fewGroups.config.Limits.DispatchGroups = 2
	stagingByTile := func(width, keys int) trial {
		return trial{config: simt.Config{SubgroupWidth: width, Tuning: oneSweep(lanesort.Ballot, 128, keys)}, job: sortPairs[uint32](random[uint32](2000))}
	}
	const stagingSize = `array<atomic<u32>, STAGING_WORDS>`
	for _, test := range []struct {
		name                         string
		trial                        trial
		kernel, pattern, replacement string
		want                         simt.FaultKind
	}{
		{"no fallback", stalling, "onesweep", `const MAX_POLLS.*`, "const MAX_POLLS = 0xffffffffu;", simt.Hang},
		{"no status clear", stalling, "fill", `^\s*words\[.*`, "", simt.Uninitialized},
		{"a clear that does not stride", fewGroups, "fill", `i \+= params.threads`, "i = params.count", simt.Uninitialized},
		{"staging sized by the tile at 32 lanes", stagingByTile(32, 7), "onesweep", stagingSize, "array<atomic<u32>, TILE_KEYS>", simt.OutOfBounds},
		// Narrow subgroups share counters, so here too the floor is 8 keys.
		{"staging sized by the tile at 8 lanes", stagingByTile(8, 7), "onesweep", stagingSize, "array<atomic<u32>, TILE_KEYS>", simt.OutOfBounds},
	} {
		t.Run(test.name, func(t *testing.T) {
			if err := test.trial.run(t, func(*device.Shader, []string) {}); err != nil {
				t.Fatalf("without the mutation: %v", err)
			}
			err := test.trial.run(t, replacing(t, test.kernel, test.pattern, test.replacement))
			if fault, ok := errors.AsType[*simt.Fault](err); !ok || fault.Kind != test.want {
				t.Errorf("got %v, want a fault of kind %v", err, test.want)
			}
		})
	}
}

func TestFaultSaysWhereAndReplays(t *testing.T) {
	tr := trial{config: simt.Config{SubgroupWidth: 8, Schedule: simt.Random, Seed: 42, Tuning: oneSweep(lanesort.Barrier, 64, 2)}, job: sortKeys(random[uint32](500))}
	noBarriers := replacing(t, "onesweep", `workgroupBarrier\(\);`, "")
	err := tr.run(t, noBarriers)
	want := regexp.MustCompile(`^simt: \w+ in kernel onesweep: .*(\n\t\w+\.wgsl:\d+: workgroup \d+, invocation \d+ \(lane \d\))+` +
		`\n\treplay with SubgroupWidth: 8, Schedule: simt.Random, Seed: 42$`)
	if err == nil || !want.MatchString(err.Error()) {
		t.Fatalf("got %v", err)
	}
	if again := tr.run(t, noBarriers); again == nil || again.Error() != err.Error() {
		t.Errorf("first:\n%v\nthen:\n%v", err, again)
	}
}
