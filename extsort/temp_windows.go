package extsort

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// createTemp makes a file that the system deletes with its handle, however the process ends.
func createTemp(dir string) (*os.File, error) {
	return os.OpenFile(filepath.Join(dir, "extsort-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
