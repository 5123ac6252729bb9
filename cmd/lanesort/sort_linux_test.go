package main

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const asCommand = "LANESORT_TEST_COMMAND"

// TestMain lets a test run the command as a process, which ends by printing its peak memory.
// The peak that wait reports would include its parent's.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) == "" {
		os.Exit(m.Run())
	}
	main()
	status, _ := os.ReadFile("/proc/self/status")
	fmt.Printf("%s", regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1])
}

// process runs the command under the shell's ulimit.
func process(t *testing.T, limit, args string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf(`ulimit %s && exec "$0" %s`, limit, args), self)
	command.Env = append(os.Environ(), asCommand+"=1")
	return command
}

func randomLines(size int) []byte {
	random, lines := rand.New(rand.NewPCG(4, 4)), make([]byte, 0, size+100)
	for len(lines) < size {
		lines = append(strconv.AppendUint(lines, 1e17+random.Uint64N(9e17), 10), ",a note that takes up some room, and a little more\n"...)
	}
	return lines
}

func skipUnlessMemoryIsMeasurable(t *testing.T) {
	t.Helper()
	build, _ := debug.ReadBuildInfo()
	if testing.Short() || slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("takes seconds, and the race detector would add to the memory")
	}
}

func TestUnderALimitOnAddresses(t *testing.T) {
	skipUnlessMemoryIsMeasurable(t)
	t.Setenv("GOMAXPROCS", "2") // each thread's stack counts
	inFolder(t, map[string]string{"data": strings.Repeat("7\n3\n", 5e6)})
	if message, err := process(t, "-v 1500000", "sort data --memory 256M --temp-dir . -o out").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, message)
	}
	if output, err := os.ReadFile("out"); err != nil || string(output) != strings.Repeat("3\n", 5e6)+strings.Repeat("7\n", 5e6) {
		t.Errorf("the %d bytes of output are wrong; %v", len(output), err)
	}
}

func TestAHundredTimesTheBudget(t *testing.T) {
	skipUnlessMemoryIsMeasurable(t)
	const budget = 1 << 20
	input := randomLines(100 * budget)
	for _, flags := range []string{"--lines", "--by 1"} {
		inFolder(t, nil)
		command := process(t, "-n 64", "sort --memory 1M --temp-dir . -o out "+flags)
		var stderr strings.Builder
		command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
		peak, err := command.Output()
		if kib, _ := strconv.Atoi(string(peak)); err != nil || kib == 0 || kib<<10 > budget*5/4+32<<20 {
			t.Fatalf("%s takes %s KiB; %v: %s", flags, peak, err, &stderr)
		}
		output, err := os.ReadFile("out")
		if err != nil || len(output) != len(input) {
			t.Fatalf("%s writes %d of %d bytes; %v", flags, len(output), len(input), err)
		}
		var previous []byte
		for line := range bytes.Lines(output) {
			if bytes.Compare(previous, line) >= 0 {
				t.Fatalf("%s puts %q before %q", flags, previous, line)
			}
			previous = line
		}
	}
}

// A limit on the size of files stands for a full disk.
func TestAFullDiskLeavesTheInput(t *testing.T) {
	files := map[string]string{"data": string(randomLines(1 << 20))}
	inFolder(t, files)
	for memory, want := range map[string]string{"64M": "lanesort: write data: file too large\n", "64K": "lanesort: writing a temporary file in .: file too large\n"} {
		message, err := process(t, "-f 100", "sort --lines data -o data --temp-dir . --memory "+memory).CombinedOutput()
		if err == nil || !strings.Contains(string(message), want) {
			t.Errorf("in %s it gives %v: %s", memory, err, message)
		}
		requireFolder(t, files)
	}
}

func TestAKilledSortLeavesNoFile(t *testing.T) {
	inFolder(t, nil)
	command := process(t, "-n 64", "sort --lines --memory 64K --temp-dir . -o out")
	stdin, _ := command.StdinPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	// It cannot have taken all this without writing runs.
	if _, err := io.Copy(stdin, bytes.NewReader(randomLines(8<<20))); err != nil || command.Process.Kill() != nil || command.Wait() == nil {
		t.Fatalf("it was not killed while it read; %v", err)
	}
	requireFolder(t, nil)
}
