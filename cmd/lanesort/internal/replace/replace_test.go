package replace

import (
	"context"
	"errors"
	"io"
	"os"
	"testing"
)

func requireOnly(t *testing.T, name, want string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	got, readErr := os.ReadFile(name)
	if err := errors.Join(err, readErr); err != nil || len(entries) != 1 || string(got) != want {
		t.Errorf("the folder holds %v, and %s holds %q, want %q; %v", entries, name, got, want, err)
	}
}

func TestCancellationLeavesTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	err := File(ctx, "data", 0, func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, "old")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	err = File(ctx, "data", 0, func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, "half")
		interrupt()
		return err
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted write gives %v", err)
	}
	requireOnly(t, "data", "old")
}

func TestNamedDrafts(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, content := range []string{"kept", "dropped"} {
		d, err := newNamedDraft(".", 0o600)
		if err == nil {
			_, err = d.WriteString(content)
		}
		if err == nil && content == "kept" {
			err = d.publish("data")
		}
		if err != nil {
			t.Fatal(err)
		}
		d.discard()
		requireOnly(t, "data", "kept")
	}
}
