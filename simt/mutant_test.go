package simt_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/simt"
)

// A statement is a line of a kernel file, as one kernel includes it.
type statement struct {
	kernel string
	device.Origin
}

func (s statement) remove(shader *device.Shader, lines []string) {
	for i, origin := range shader.Origins {
		if s == (statement{shader.Name, origin}) {
			lines[i] = ""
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

// mutantsOf returns each line with the pattern, once for each kernel that can have it.
func mutantsOf(t *testing.T, pattern string) map[statement]string {
	t.Helper()
	names := namesInFiles(t, regexp.MustCompile(pattern))
	variants, err := plan.Survey()
	if err != nil {
		t.Fatal(err)
	}
	mutants, unreached := map[statement]string{}, maps.Clone(names)
	for _, variant := range variants {
		shader := kernels.Shader(variant)
		for _, origin := range shader.Origins {
			if name, ok := names[origin]; ok {
				mutants[statement{shader.Name, origin}] = shader.Name + ": " + name
				delete(unreached, origin)
			}
		}
	}
	for origin, name := range unreached {
		t.Errorf("no variant of plan.Survey has %q (line %d)", name, origin.Line)
	}
	return mutants
}

// mostDrawnTrials bounds the search for a trial that shows a line to be needed.
const mostDrawnTrials = 200

// removeEach removes each line with the pattern from each kernel in turn, and
// wants some trial to fail, unless survivors says why none can.
func removeEach(t *testing.T, pattern string, survivors map[string]string) {
	t.Helper()
	if testing.Short() {
		t.Skip("mutants take a while")
	}
	alive := mutantsOf(t, pattern)
	t.Logf("%d mutants, of which %d are explained survivors", len(alive), len(survivors))
	for _, tr := range rareTrials {
		kill(t, tr, alive)
	}
	for name := range survivors {
		before := len(alive)
		if maps.DeleteFunc(alive, func(_ statement, other string) bool { return other == name }); len(alive) == before {
			t.Errorf("the survivor %q is gone, or needed after all", name)
		}
	}
	for seed := 0; len(alive) > 0 && seed < mostDrawnTrials; seed++ {
		kill(t, drawnTrial(seed), alive)
	}
	for s, name := range alive {
		t.Errorf("%q (line %d) can be removed unnoticed: delete it, add to rareTrials, or explain it", name, s.Line)
	}
}

// kill takes from alive the mutants that fail a trial.
func kill(t *testing.T, tr trial, alive map[statement]string) {
	t.Helper()
	reached := map[statement]bool{}
	err := tr.run(t, func(shader *device.Shader, _ []string) {
		for _, origin := range shader.Origins {
			if s := (statement{shader.Name, origin}); alive[s] != "" {
				reached[s] = true
			}
		}
	})
	if err != nil {
		t.Fatalf("without any mutation, on %+v: %v", tr.config, err)
	}
	for s := range reached {
		if caught(t, tr.run(t, s.remove)) {
			delete(alive, s)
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
	removeEach(t, `^\s*\w+Barrier\(\);`, map[string]string{})
}

// This covers the zeroing of workgroup memory, and of the next pass's status table.
func TestEveryZeroingIsNeeded(t *testing.T) {
	removeEach(t, `^\s*atomicStore\(.*, 0u\);`, map[string]string{})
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
	stalling := trial{starving(32, oneSweep(lanesort.Barrier, 64, 2)), sortKeys(random[uint32](3 * 128))}
	fewGroups := stalling
	fewGroups.config.Limits.DispatchGroups = 2
	stagingByTile := func(width, keys int) trial {
		return trial{simt.Config{SubgroupWidth: width, Tuning: oneSweep(lanesort.Ballot, 128, keys)}, sortPairs[uint32](random[uint32](2000))}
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
	tr := trial{simt.Config{SubgroupWidth: 8, Schedule: simt.Random, Seed: 42, Tuning: oneSweep(lanesort.Barrier, 64, 2)}, sortKeys(random[uint32](500))}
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
