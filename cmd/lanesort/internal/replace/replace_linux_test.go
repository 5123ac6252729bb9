package replace

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/lanesort/lanesort/internal/pagecache"
	"github.com/lanesort/lanesort/internal/pagecache/cachetest"
)

const asWriter = "LANESORT_TEST_WRITER"

// TestMain lets a test run a process that writes half a file, says so, and waits.
func TestMain(m *testing.M) {
	if os.Getenv(asWriter) == "" {
		os.Exit(m.Run())
	}
	fmt.Print(File(context.Background(), "data", 0, func(ctx context.Context, w io.Writer) error {
		_, err := io.WriteString(w, "half")
		fmt.Println("writing")
		<-ctx.Done()
		return err
	}))
}

func TestSignalsLeaveNoDraft(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(s.String(), func(t *testing.T) {
			t.Chdir(t.TempDir())
			if signal.Ignored(s) {
				t.Skip("the writer would inherit that this signal is ignored")
			}
			if file, err := createNameless(".", 0o600); err == nil {
				defer file.Close()
			} else if s == syscall.SIGKILL {
				t.Skip("the file system has no nameless files:", err)
			}
			if err := os.WriteFile("data", []byte("old"), 0o600); err != nil {
				t.Fatal(err)
			}
			writer := exec.CommandContext(t.Context(), self)
			writer.Env = append(os.Environ(), asWriter+"=1")
			pipe, _ := writer.StdoutPipe()
			if err := writer.Start(); err != nil {
				t.Fatal(err)
			}
			said := bufio.NewReader(pipe)
			if line, _ := said.ReadString('\n'); line != "writing\n" || writer.Process.Signal(s) != nil {
				t.Fatalf("the writer says %q", line)
			}
			message, _ := io.ReadAll(said)
			if _ = writer.Wait(); s != syscall.SIGKILL && !strings.HasPrefix(string(message), "write data: "+s.String()) {
				t.Errorf("the error is %q", message)
			}
			requireOnly(t, "data", "old")
		})
	}
}

func TestALongFileLeavesThePageCache(t *testing.T) {
	t.Chdir(t.TempDir())
	content := bytes.Repeat([]byte("line\n"), pagecache.ExtentBytes/2)
	err := File(t.Context(), "data", pagecache.ExtentBytes, func(_ context.Context, w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
	file, openErr := os.Open("data")
	if err := errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if share := cachetest.Share(t, 2*pagecache.ExtentBytes, file); share > 0.25 {
		t.Errorf("%.2f of it is cached", share)
	}
	if got, err := io.ReadAll(file); err != nil || !bytes.Equal(got, content) {
		t.Errorf("it does not hold what was written: %v", err)
	}
}
