package measure

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/job"
)

const fakeHarnessVariable = "LANESORT_FAKE_CUB"

func TestMain(m *testing.M) {
	if sorted := os.Getenv(fakeHarnessVariable); sorted != "" {
		fakeHarness(sorted)
		return
	}
	m.Run()
}

// fakeHarness takes 1 ms to restore, 3 to sort (6 from pageable memory), and 7 to wait.
func fakeHarness(sorted string) {
	fmt.Println("Fake 9.9")
	var sortTime float64
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		var restore, sort, times float64
		switch words := strings.Fields(requests.Text()); words[0] {
		case "task":
			sortTime = map[string]float64{"pinned:u32": 3, "pageable:u32": 6}[words[1]]
			fmt.Println(sortTime != 0)
		case "run":
			_, _ = fmt.Sscan(strings.Join(words[1:], " "), &restore, &sort, &times)
			fmt.Println((7+times*(restore+sort*sortTime))/1000, 0)
		default:
			fmt.Println(sorted)
		}
	}
}

func benchWithFakeCUB(t *testing.T, sorted string) *Bench {
	t.Setenv(fakeHarnessVariable, sorted)
	b := hostBench(t)
	h, err := StartHarness(t.Context(), os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	b.Harnesses = []*Harness{h}
	return b
}

func TestCUBSortsOurKeysFromBothKindsOfMemory(t *testing.T) {
	b := benchWithFakeCUB(t, "1")
	for _, spec := range []string{"gpu:1000", "gpu:morton:1000"} {
		r := runAll(t, b, spec, job.Tuning{})[0]
		if r.Peer != "Fake, pinned" || r.PeerSeconds != 0.010 || r.PageableSeconds != 0.013 {
			t.Errorf("%+v", r)
		}
		if handed, err := io.ReadAll(io.NewSectionReader(b.Harnesses[0].file, 0, 4000)); err != nil || !bytes.Equal(handed, driver.BytesOf(sorttest.Keys[uint32](r.Row.Distribution, 1000, 0))) {
			t.Errorf("%s: CUB has other keys (%v)", spec, err)
		}
	}
	if r := runAll(t, b, "gpu:i32:1000", job.Tuning{})[0]; r.Peer != "" {
		t.Errorf("a task that CUB lacks gives %+v", r)
	}
}

func TestSustainedTimeLeavesOutRestoringAndWaiting(t *testing.T) {
	b := benchWithFakeCUB(t, "1")
	watch := &stopwatch{contender: b.Harnesses[0], err: b.Harnesses[0].exchange("task pinned:u32", new(bool))}
	if got, want := watch.sustained().total, 0.003; watch.err != nil || math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v and %v, want %v", got, watch.err, want)
	}
}

func TestCUBMustSort(t *testing.T) {
	if err := benchWithFakeCUB(t, "0").Run(t.Context(), parse(t, "gpu:1000")[0], nil, nil); err == nil {
		t.Error("an unsorted result is accepted")
	}
}

func TestSummaries(t *testing.T) {
	var results []Result
	for i, row := range parse(t, "u64:kmers,zipf,uniform,sorted:keys,pairs") {
		results = append(results, Result{Row: row, Seconds: 1, PeerSeconds: float64(int(8) >> (i % 4))})
	}
	got := Summarize(results)
	if len(got) != 3 || got[0].Class != Skewed || got[0].Rows != 4 || math.Abs(got[0].Mean-math.Sqrt(8)) > 1e-9 ||
		got[0].Worst.Row != results[3].Row || got[1].Class != Even || got[1].Worst.Speed() != 4 {
		t.Errorf("%+v", got)
	}
}
