package beamsort

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal/extworker"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/passert"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/transforms/stats"
)

var asWorker = flag.Bool("as-worker", false, "serve as a worker pool until standard input ends")

func init() {
	register.DoFn2x0[int, func([]byte, []byte)](&generateFn{})
	register.Emitter2[[]byte, []byte]()
	register.Function1x2(recordsAndProcess)
	register.Function1x2(byFirstWord)
}

func TestMain(m *testing.M) {
	flag.Parse()
	beam.Init()
	if !testing.Verbose() {
		slog.SetDefault(slog.New(slog.DiscardHandler))
	}
	if !*asWorker {
		os.Exit(m.Run())
	}
	requireIsolation()
	pool, err := extworker.StartLoopback(context.Background(), 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pool.EnvironmentConfig(context.Background()))
	_, _ = io.Copy(io.Discard, os.Stdin) // any end of it means stop
}

// requireIsolation guards against Prism, which listens on every interface.
func requireIsolation() {
	interfaces, err := net.Interfaces()
	if err != nil {
		panic(err)
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			panic("Prism would listen on " + i.Name)
		}
	}
}

// startWorker has every pipeline of the test run in another process, whose ID it returns.
func startWorker(t *testing.T) int {
	t.Helper()
	if os.Getenv("LANESORT_ISOLATED") == "" {
		t.Skip("Prism needs a network namespace: go test -exec ../.ci/isolated")
	}
	requireIsolation()
	binary, err := os.Executable()
	noError(t, err)
	worker := exec.Command(binary, "-as-worker")
	worker.Stderr = os.Stderr
	stop, err := worker.StdinPipe()
	noError(t, err)
	stdout, err := worker.StdoutPipe()
	noError(t, err)
	noError(t, worker.Start())
	t.Cleanup(func() { noError(t, stop.Close()); noError(t, worker.Wait()) })
	address, err := bufio.NewReader(stdout).ReadString('\n')
	noError(t, err)
	*jobopts.EnvironmentType, *jobopts.EnvironmentConfig, *jobopts.WorkerBinary = "external", strings.TrimSpace(address), binary
	return worker.Process.Pid
}

type generateFn struct {
	Kind  string
	Count int
}

func (fn *generateFn) ProcessElement(seed int, emit func(key, value []byte)) {
	for _, p := range generate(fn.Kind, uint64(seed), fn.Count) {
		emit(p.key, p.value)
	}
}

func recordsAndProcess(shard Shard) (int, int64) { return os.Getpid(), shard.Records }

// sortOnPrism sorts four batches of count records, and returns those.
func sortOnPrism(t *testing.T, worker int, kind string, count int, config Config) (input []pair, err error) {
	t.Helper()
	seeds := []int{1, 2, 3, 4}
	for _, seed := range seeds {
		input = append(input, generate(kind, uint64(seed), count)...)
	}
	p, s := beam.NewPipelineWithRoot()
	records := beam.ParDo(s, &generateFn{kind, count}, beam.Reshuffle(s, beam.CreateList(s, seeds)))
	shards, err := Write(s, records, config)
	noError(t, err)
	passert.Count(s, shards, "shards", config.Shards)
	byProcess := stats.SumPerKey(s, beam.ParDo(s, recordsAndProcess, shards))
	passert.Equals(s, beam.DropValue(s, byProcess), worker)
	passert.Equals(s, beam.DropKey(s, byProcess), int64(len(input)))
	_, err = prism.Execute(t.Context(), p)
	return input, err
}

func TestOnPrism(t *testing.T) {
	worker := startWorker(t)
	prefix := func() string { return filepath.Join(t.TempDir(), "new folder", "part") }
	for kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			config := Config{Prefix: prefix(), Shards: 6}
			input, err := sortOnPrism(t, worker, kind, 10_000, config)
			noError(t, err)
			checkBalance(t, checkShards(t, config, input))
		})
	}
	for name, count := range map[string]int{"no records": 0, "fewer records than shards": 1} {
		t.Run(name, func(t *testing.T) {
			config := Config{Prefix: prefix(), Shards: 9}
			input, err := sortOnPrism(t, worker, "uniform", count, config)
			noError(t, err)
			checkShards(t, config, input)
		})
	}
	t.Run("more than memory", func(t *testing.T) {
		config := Config{Prefix: prefix(), Shards: 1, Memory: 1 << 20, TempDir: t.TempDir()}
		input, err := sortOnPrism(t, worker, "uniform", 10_000, config)
		noError(t, err)
		checkShards(t, config, input)

		// That the same sort fails with nowhere to spill shows that it spilled.
		config.Prefix, config.TempDir = prefix(), "/proc"
		if _, err := sortOnPrism(t, worker, "uniform", 10_000, config); err == nil || !strings.Contains(err.Error(), config.TempDir) {
			t.Errorf("got %v", err)
		}
		if published, _ := filepath.Glob(config.Prefix + "*"); len(published) > 0 {
			t.Errorf("a failed sort published %v", published)
		}
	})
}

func byFirstWord(line string) (key, value []byte) {
	word, _, _ := strings.Cut(line, " ")
	return []byte(word), []byte(line)
}

func TestLinesOnPrism(t *testing.T) {
	startWorker(t)
	in, out := t.TempDir(), t.TempDir()
	noError(t, os.WriteFile(filepath.Join(in, "1.txt"), []byte("pear 2\n\nfig 9\npear 2\n"), 0o600))
	noError(t, os.WriteFile(filepath.Join(in, "2.txt"), []byte("pear 1\napple 3"), 0o600))
	p, s := beam.NewPipelineWithRoot()
	records := beam.ParDo(s, byFirstWord, textio.Read(s, filepath.Join(in, "*.txt")))
	_, err := Write(s, records, Config{Prefix: filepath.Join(out, "part"), Shards: 3, Format: Lines})
	noError(t, err)
	_, err = prism.Execute(t.Context(), p)
	noError(t, err)
	got, err := exec.Command("sh", "-c", `cat "$0"/part-*`, out).Output()
	if want := "\napple 3\nfig 9\npear 1\npear 2\npear 2\n"; err != nil || string(got) != want {
		t.Errorf("got %q, want %q: %v", got, want, err)
	}
}
