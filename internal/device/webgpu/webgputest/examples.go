package webgputest

import (
	"os"
	"path/filepath"
	"testing"
)

// Prints runs an example, and compares what it prints with a line. Examples that need an adapter
// cannot have an Output comment, which would fail without one.
func Prints(t *testing.T, example func(), line string) {
	t.Helper()
	printed, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	if err != nil {
		t.Fatal(err)
	}
	defer printed.Close()
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = printed
	example()
	if got, err := os.ReadFile(printed.Name()); err != nil || string(got) != line+"\n" {
		t.Errorf("printed %q, want %q; %v", got, line, err)
	}
}
