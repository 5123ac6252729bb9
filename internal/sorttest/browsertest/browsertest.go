// Package browsertest shows pages to headless Chromium, with WebGPU on.
package browsertest

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"
)

// Variable names Chromium's executable. Tests that need a browser skip without it.
const Variable = "LANESORT_BROWSER"

// Need skips a test unless a browser was asked for.
func Need(t *testing.T) {
	t.Helper()
	if os.Getenv(Variable) == "" {
		t.Skipf("it needs a browser: install Chromium, and set %s=chromium", Variable)
	}
}

// Visit serves site on loopback and opens its front page. It logs what the page
// posts to /log, and returns what the page posts to /done.
func Visit(t *testing.T, site http.Handler) string {
	t.Helper()
	Need(t)
	done := make(chan string, 1)
	mux := http.NewServeMux()
	mux.Handle("/", site)
	mux.Handle("POST /log", receive(func(text string) { t.Log(text) }))
	mux.Handle("POST /done", receive(func(text string) {
		select {
		case done <- text:
		default:
		}
	}))
	server := httptest.NewServer(mux)
	defer server.Close()

	ctx, quit := context.WithCancel(t.Context())
	defer quit()
	var output bytes.Buffer
	browser := command(ctx, t.TempDir(), server.URL)
	browser.Stdout, browser.Stderr = &output, &output
	exited := make(chan error, 1)
	go func() { exited <- browser.Run() }()

	var timeout <-chan time.Time
	if deadline, ok := t.Deadline(); ok { // end the browser before the test binary panics
		timeout = time.After(time.Until(deadline) - 2*browser.WaitDelay)
	}
	select {
	case result := <-done:
		quit()
		<-exited
		return result
	case <-timeout:
		quit()
		<-exited
		t.Fatalf("the page did not finish in time\n%s", &output)
	case err := <-exited:
		t.Fatalf("the browser ended before the page did: %v\n%s", err, &output)
	}
	return ""
}

func receive(take func(text string)) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) {
		if text, err := io.ReadAll(r.Body); err == nil {
			take(string(text))
		}
	}
}

func command(ctx context.Context, profile, url string) *exec.Cmd {
	args := []string{
		"--headless", "--enable-unsafe-webgpu", "--no-first-run", "--user-data-dir=" + profile,
		// SwiftShader can take longer over a kernel than the watchdog allows.
		"--disable-gpu-watchdog",
		// Nothing but the test's own server is reached.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Getuid() == 0 {
		args = append(args, "--no-sandbox") // it refuses to start as root otherwise
	}
	browser := exec.CommandContext(ctx, os.Getenv(Variable), append(args, url)...)
	browser.Cancel = func() error { return browser.Process.Signal(os.Interrupt) } // so that it ends its children
	browser.WaitDelay = 5 * time.Second
	return browser
}
