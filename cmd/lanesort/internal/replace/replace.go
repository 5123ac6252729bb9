// Package replace writes a file whole, or not at all.
package replace

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/lanesort/lanesort/internal/pagecache"
)

// Check finds, before any long work, most of the reasons for which File would fail.
func Check(path string) error {
	old, err := os.Stat(path)
	switch {
	case err == nil && !old.IsDir() && (!old.Mode().IsRegular() || standardStream(old) != nil):
		return nil // to open a pipe and close it would end its reader's input
	case err == nil:
		path, err = resolve(path)
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	}
	if err != nil {
		return err
	}
	d, err := newDraft(filepath.Dir(path), 0o600)
	if err == nil {
		d.discard()
	}
	return blame(path, err)
}

// File puts what write writes at path, or leaves path as it was. It keeps an existing
// file's permissions and any symbolic links to it. A signal ends the context of write.
// A file that outgrows cacheBytes leaves the page cache as it is written.
func File(ctx context.Context, path string, cacheBytes int64, write func(context.Context, io.Writer) error) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return throughDraft(ctx, path, path, nil, cacheBytes, write)
	case err != nil:
		return err
	case standardStream(old) != nil:
		return write(ctx, standardStream(old))
	case old.Mode().IsRegular():
		target, err := resolve(path)
		if err != nil {
			return err
		}
		return throughDraft(ctx, path, target, old, cacheBytes, write)
	}
	device, err := os.OpenFile(path, os.O_WRONLY, 0) // or a pipe
	if err != nil {
		return err
	}
	return errors.Join(write(ctx, device), device.Close())
}

// standardStream finds /dev/stdout, which may lead to a file that others are writing to as well.
func standardStream(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(info, file) {
			return stream
		}
	}
	return nil
}

// resolve follows links, and refuses a read-only file, which a rename would not.
func resolve(path string) (string, error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return filepath.EvalSymlinks(path)
}

func throughDraft(ctx context.Context, path, target string, old fs.FileInfo, cacheBytes int64, write func(context.Context, io.Writer) error) error {
	// A signal fails the write, so that a draft with a name is removed.
	signals := []os.Signal{syscall.SIGTERM}
	for _, s := range []os.Signal{os.Interrupt, hangUp} {
		if !signal.Ignored(s) { // as under nohup
			signals = append(signals, s)
		}
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	defer stop()

	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	d, err := newDraft(filepath.Dir(target), mode)
	if err != nil {
		return blame(path, err)
	}
	defer d.discard()
	w := &draftWriter{ctx: ctx, draft: d, path: path, cacheBytes: cacheBytes}
	err = cmp.Or(write(ctx, w), blame(path, w.evictor.Wait()))
	if err == nil && old != nil {
		// The old contents must not be lost to a crash before the new are on disk.
		err = blame(path, errors.Join(d.Chmod(mode), d.Sync()))
	}
	switch {
	case ctx.Err() != nil:
		return blame(path, context.Cause(ctx))
	case err != nil:
		return err
	}
	return blame(path, d.publish(target))
}

// hangUp is SIGHUP, which has this number wherever it is defined.
const hangUp = syscall.Signal(1)

type draftWriter struct {
	ctx   context.Context
	draft *draft
	path  string

	written, cacheBytes int64
	evictor             pagecache.Evictor
	trail               pagecache.Trail
}

func (w *draftWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.draft.Write(p)
	if w.written += int64(n); w.written > w.cacheBytes {
		w.evictor.Evict(w.draft.File, &w.trail, w.written)
	}
	return n, blame(w.path, err)
}

// blame names the user's file in place of the draft.
func blame(path string, err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	} else if err == nil {
		return nil
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
