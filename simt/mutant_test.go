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
	"unsafe"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/simt"
)

// A mutation edits the lines of a shader before the device sees them.
type mutation func(shader *device.Shader, lines []string)

type mutatingDevice struct {
	device.Device
	mutate mutation
}

func (d mutatingDevice) Compile(shader *device.Shader) (device.Kernel, error) {
	mutant, lines := *shader, strings.Split(shader.Source, "\n")
	d.mutate(shader, lines[:len(shader.Origins)])
	mutant.Source = strings.Join(lines, "\n")
	return d.Device.Compile(&mutant)
}

// A trial is a small sort that passes unless a kernel is broken.
type trial struct {
	config simt.Config
	job    job
}

func (tr trial) run(t *testing.T, mutate mutation) error {
	t.Helper()
	tr.config.StepBudget = 20_000
	s, err := simt.NewWrapped(tr.config, func(d device.Device) device.Device { return mutatingDevice{d, mutate} })
	if err != nil {
		t.Fatal(err)
	}
	return errors.Join(tr.job(t.Context(), s), s.Close())
}

func starving(width int, tuning lanesort.Tuning) simt.Config {
	return simt.Config{SubgroupWidth: width, Schedule: simt.Starving, Tuning: tuning}
}

// persistent lets a workgroup take several tiles, as on NVIDIA's devices.
func persistent(tuning lanesort.Tuning) simt.Config {
	return simt.Config{Limits: simt.NVIDIA(), Schedule: simt.Starving, Tuning: tuning}
}

var hybrid = lanesort.Tuning{Algorithm: lanesort.Hybrid, WorkgroupSize: 64, KeysPerThread: 4}

// huddled keys come in threes that are as close as can be.
func huddled[K uint32 | uint64 | float32](n int) []K {
	keys := make([]K, n)
	for i, bits := range random[uint32](n) {
		keys[i] = K(bits) * K(uint64(1)<<(8*unsafe.Sizeof(keys[i])-32))
		if i%3 > 0 {
			keys[i] = keys[i-1] - 1
		}
	}
	return keys
}

// longRuns has four leading digits, so that some finishing tiles hold no run's start.
func longRuns(n int) []uint32 {
	keys := random[uint32](n)
	for i := range keys {
		keys[i] >>= 6
	}
	return keys
}

// trials together reach every barrier of every kernel.
var trials = []trial{
	{starving(32, oneSweep(lanesort.Barrier, 64, 2)), sortPairs[uint32](random[uint32](700))},
	{starving(32, oneSweep(lanesort.Ballot, 64, 2)), sortKeys(random[uint32](700))},
	{starving(16, oneSweep(lanesort.Ballot, 64, 2)), sortKeys(random[uint32](300))},
	{starving(32, hybrid), sortPairs[uint32](random[uint64](900))},
	{starving(32, hybrid), sortKeys(random[uint32](150))},
	{starving(32, hybrid), sortKeys(huddled[float32](900))},
	{persistent(oneSweep(lanesort.Barrier, 64, 2)), sortKeys(random[uint32](700))},
	{starving(32, hybrid), sortKeys(huddled[uint64](150))},
	{starving(32, oneSweep(lanesort.Barrier, 64, 2)), sortPairs[uint64](random[uint64](200))},
	{persistent(hybrid), sortKeys(huddled[uint32](900))},
	{persistent(hybrid), sortKeys(longRuns(1100))},
	{persistent(hybrid), sortPairs[uint32](huddled[uint64](900))},
	{starving(32, lanesort.Tuning{Algorithm: lanesort.Merge, BlockSize: 64, KeysPerThread: 3}), sortPairs[uint32](random[uint32](1500))},
	{starving(32, lanesort.Tuning{Algorithm: lanesort.Merge, BlockSize: 64, KeysPerThread: 3}), sortPairs[uint32](random[uint32](150))},
	{starving(32, lanesort.Tuning{Algorithm: lanesort.Merge, BlockSize: 64, KeysPerThread: 3}), sortPerm(random[uint32](700), lanesort.LowMemory())},
	{starving(32, lanesort.Tuning{Algorithm: lanesort.Bitonic, BlockSize: 64, KeysPerThread: 2}), sortPairs[uint32](random[uint32](100))},
	{starving(32, lanesort.Tuning{Algorithm: lanesort.Bitonic, BlockSize: 64, KeysPerThread: 2}), sortKeys(random[uint32](300))},
}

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

// removeEach removes each line with the pattern from each kernel in turn, and
// wants some trial to fail, unless survivors says why none can.
func removeEach(t *testing.T, pattern string, survivors map[string]string) {
	t.Helper()
	if testing.Short() {
		t.Skip("mutants take a while")
	}
	names := namesInFiles(t, regexp.MustCompile(pattern))
	unreached, unused := maps.Clone(names), maps.Clone(survivors)
	reachedBy := map[statement][]trial{}
	for _, tr := range trials {
		reached := map[statement]bool{}
		err := tr.run(t, func(shader *device.Shader, _ []string) {
			for _, origin := range shader.Origins {
				if names[origin] != "" {
					reached[statement{shader.Name, origin}] = true
					delete(unreached, origin)
				}
			}
		})
		if err != nil {
			t.Fatalf("without any mutation, on %+v: %v", tr.config, err)
		}
		for s := range reached {
			reachedBy[s] = append(reachedBy[s], tr)
		}
	}
	for s, trials := range reachedBy {
		name := s.kernel + ": " + names[s.Origin]
		delete(unused, name)
		killed := slices.ContainsFunc(trials, func(tr trial) bool { return caught(t, tr.run(t, s.remove)) })
		switch _, excused := survivors[name]; {
		case killed && excused:
			t.Errorf("%q is needed after all: take it off the list of survivors", name)
		case !killed && !excused:
			t.Errorf("%q (line %d) can be removed unnoticed: delete it, add a trial, or explain it", name, s.Line)
		}
	}
	for origin, name := range unreached {
		t.Errorf("no trial compiles %q (line %d)", name, origin.Line)
	}
	for name := range unused {
		t.Errorf("the survivor %q is gone", name)
	}
	t.Logf("%d mutants, of which %d are explained survivors", len(reachedBy), len(survivors))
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
