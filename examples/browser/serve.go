//go:build !js

package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const thisPackage = "github.com/lanesort/lanesort/examples/browser"

//go:embed index.html
var page []byte

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the `address` to serve on")
	flag.Parse()
	files, err := site(context.Background(), "build", thisPackage)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Open http://%s/\n", listener.Addr())
	log.Fatal(http.Serve(listener, files))
}

// files are a site's contents by path.
type files map[string][]byte

func (f files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if content, ok := f[r.URL.Path]; ok {
		http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(content))
	} else {
		http.NotFound(w, r)
	}
}

// site returns the page, with the program that "go verb -o FILE args" makes for it.
func site(ctx context.Context, verb string, args ...string) (files, error) {
	dir, err := os.MkdirTemp("", "lanesort-browser")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	output := filepath.Join(dir, "main.wasm")
	build := exec.CommandContext(ctx, "go", append([]string{verb, "-o", output}, args...)...)
	build.Env, build.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err := cmp.Or(err, build.Run()); err != nil {
		return nil, fmt.Errorf("%v: %w", build, err)
	}
	program, programErr := os.ReadFile(output)
	loader, loaderErr := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	return files{"/": page, "/main.wasm": program, "/wasm_exec.js": loader}, cmp.Or(programErr, loaderErr)
}
