//go:build (linux || darwin) && !android && !ios && (amd64 || arm64)

package native

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// Collections and busy neighbours move a goroutine from thread to thread.
func TestEachFailedLoadKeepsItsOwnReason(t *testing.T) {
	var loaders sync.WaitGroup
	for i := range 8 {
		path := filepath.Join(t.TempDir(), fmt.Sprintf("absent%d.so", i))
		loaders.Go(func() {
			for try := range 5000 {
				if try%100 == 0 {
					runtime.GC()
				}
				if _, err := load(path); err == nil || !strings.Contains(err.Error(), path) {
					t.Errorf("loading %s: %v", path, err)
					return
				}
			}
		})
	}
	loaders.Wait()
}
