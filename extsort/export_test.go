package extsort

import "os"

// Files waits until s is idle, and returns its open temporary files. It must
// not be called while All is running.
func (s *Sorter) Files() (files []*os.File) {
	s.tasks.Wait()
	_ = s.store.evictor.Wait()
	s.store.closing.Wait()
	for _, set := range s.store.all {
		for _, stripe := range set {
			if stripe.file != nil {
				files = append(files, stripe.file)
			}
		}
	}
	return files
}

// Grain is the longest group of ties that one worker sorts.
const Grain = grain

// LimitFanIn lets s merge only about n runs at once, so that little data takes several passes.
func (s *Sorter) LimitFanIn(n int) { s.budget.cursorBytes = n * (s.budget.pageBytes + 256) }
