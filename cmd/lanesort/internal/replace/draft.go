package replace

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
)

// A draft is a file's next contents. Where the system can, it has no name until it is
// whole, so that it vanishes with the process, however that ends.
type draft struct {
	*os.File
	name string
}

func draftName(dir string) string { return filepath.Join(dir, ".lanesort-"+rand.Text()) }

func newDraft(dir string, mode fs.FileMode) (*draft, error) {
	if file, err := createNameless(dir, mode); err == nil {
		return &draft{File: file}, nil
	}
	return newNamedDraft(dir, mode)
}

func newNamedDraft(dir string, mode fs.FileMode) (*draft, error) {
	name := draftName(dir)
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return &draft{file, name}, err
}

func (d *draft) publish(path string) error {
	if d.name == "" {
		if link(d.File, path) == nil {
			return d.Close()
		}
		// Only a rename can take an existing file's place.
		name := draftName(filepath.Dir(path))
		if err := link(d.File, name); err != nil {
			return err
		}
		d.name = name
	}
	if err := d.Close(); err != nil {
		return err
	}
	return os.Rename(d.name, path)
}

// discard does nothing to a draft that is published.
func (d *draft) discard() {
	_ = d.Close()
	if d.name != "" {
		_ = os.Remove(d.name)
	}
}
