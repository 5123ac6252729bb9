package main

import (
	"errors"
	"maps"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
)

func TestSort(t *testing.T) {
	for args, want := range map[string]string{
		"":                               "-4 10 30 30",
		"-":                              "-4 10 30 30",
		"--descending":                   "30 30 10 -4",
		"--argsort":                      "3 1 0 2",
		"--argsort --descending --top 3": "0 2 1",
		"--top 2":                        "-4 10",
		"--top 0":                        "",
		"--top 99":                       "-4 10 30 30",
		"--from text --type f32":         "-4 10 30 30",
	} {
		for _, backend := range []string{"auto", "simt"} {
			o := succeed(t, "30\n10\n30\n-4\n", "sort --check --backend "+backend+" "+args)
			if got := strings.Join(strings.Fields(o.stdout), " "); got != want {
				t.Errorf("%s on %s gives %q, want %q", args, backend, got, want)
			}
			if !regexp.MustCompile(`^(cpu|simt): sorted 4 \w+ keys in [\d.]+ .?s; check passed\n$`).MatchString(o.stderr) {
				t.Errorf("%s on %s reports %q", args, backend, o.stderr)
			}
		}
	}
}

func TestSortOnTheGPU(t *testing.T) {
	o := execute(t, "x\n2.5\nNaN\n-1\n", "sort --backend gpu --allow-software")
	webgputest.Check(t, o.err)
	if o.stdout != "NaN\n-1\n2.5\n" || !strings.HasPrefix(o.stderr, "gpu (") || !strings.Contains(o.stderr, `header "x"`) {
		t.Errorf("%+v", o)
	}
}

func TestRandomPrintsOnlyItsSummary(t *testing.T) {
	if o := succeed(t, "", "sort --random 1e3 --check"); o.stdout != "" || !strings.Contains(o.stderr, "1000 uint32") {
		t.Errorf("%+v", o)
	}
	if o := succeed(t, "", "sort --random 7 -o -"); strings.Count(o.stdout, "\n") != 7 {
		t.Errorf("%+v", o)
	}
}

// inFolder moves to a new folder of those files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o640); err != nil {
			t.Fatal(err)
		}
	}
}

func requireFolder(t *testing.T, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	got := map[string]string{}
	for _, entry := range entries {
		content, readErr := os.ReadFile(entry.Name())
		got[entry.Name()], err = string(content), errors.Join(err, readErr)
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q; %v", got, want, err)
	}
}

func TestFormatsFollowTheOutputsName(t *testing.T) {
	inFolder(t, map[string]string{"keys": "\x00\x01\x02\x00"})
	succeed(t, "", "sort keys --type u16 -o a.npy")
	succeed(t, "", "sort a.npy --descending -o b.txt")
	succeed(t, "", "sort a.npy --to raw -o a.npy")
	requireFolder(t, map[string]string{"keys": "\x00\x01\x02\x00", "a.npy": "\x02\x00\x00\x01", "b.txt": "256\n2\n"})
}

func TestSortInPlaceThroughALink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and permissions")
	}
	inFolder(t, map[string]string{"data": "2\n1\n"})
	if err := errors.Join(os.Symlink("data", "link"), os.Chmod("data", 0o662)); err != nil {
		t.Fatal(err)
	}
	succeed(t, "", "sort link -o link")
	requireFolder(t, map[string]string{"data": "1\n2\n", "link": "1\n2\n"})
	if info, err := os.Stat("data"); err != nil || info.Mode() != 0o662 {
		t.Errorf("the file is %v, %v", info, err)
	}
}

func TestOutputThatIsStandardOutputIsNotReplaced(t *testing.T) {
	inFolder(t, map[string]string{"log": "earlier\n"})
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = log // as a shell's >> would
	succeed(t, "2\n1\n", "sort -o log")
	requireFolder(t, map[string]string{"log": "earlier\n1\n2\n"})
}

func TestFailureLeavesTheOutputAlone(t *testing.T) {
	files := map[string]string{"bad": "2\n1\nx\n", "wide": "18446744073709551617\n1\n", "out.npy": "old"}
	inFolder(t, files)
	for args, want := range map[string]string{"sort bad -o bad": "bad: line 3", "sort bad -o new": "line 3", "sort wide -o out.npy": "exactly"} {
		if o := execute(t, "", args); o.err == nil || !strings.Contains(o.err.Error(), want) {
			t.Errorf("%s gives %v, want %q", args, o.err, want)
		}
	}
	requireFolder(t, files)
}
