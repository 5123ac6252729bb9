package extsort

import (
	"context"
	"slices"
)

// makeRoom lets the filling batch take a key and a value of that size.
func (s *Sorter) makeRoom(ctx context.Context, size int) error {
	if b := s.filling; b.count == s.budget.batchRecords || b.count > 0 && b.need(size) > s.budget.batchBytes {
		s.seal()
		if len(s.sealed) == s.budget.batches {
			if err := s.reuseOldest(ctx); err != nil {
				return err
			}
		}
	}
	if b := s.filling; b.need(size) > len(b.bytes) {
		if err := b.grow(b.need(size), s.budget.batchBytes); err != nil {
			return err
		}
	}
	return context.Cause(s.ctx)
}

// start runs a task once those that it follows have ended, unless one has
// failed. It returns a channel that is closed after that.
func (s *Sorter) start(task func() error, follows ...chan struct{}) chan struct{} {
	done := make(chan struct{})
	s.tasks.Go(func() {
		defer close(done)
		for _, earlier := range follows {
			if earlier != nil {
				<-earlier
			}
		}
		if s.ctx.Err() == nil {
			if err := task(); err != nil {
				s.stop(err)
			}
		}
	})
	return done
}

// seal starts to sort the filling batch. Batches take turns, so that they share one scratch.
func (s *Sorter) seal() {
	b := s.filling
	var previous chan struct{}
	if n := len(s.sealed); n > 0 {
		previous = s.sealed[n-1].sorted
	}
	outgrows := s.longest > 0 && b.count > s.longest
	s.longest = max(s.longest, b.count)
	b.sorted = s.start(func() error {
		if outgrows {
			s.backend.pool.Trim() // or scratch that is now too short would pile up
		}
		return b.sort(s.ctx, s.backend)
	}, previous)
	s.sealed, s.filling = append(s.sealed, b), new(batch)
}

// reuseOldest waits until the oldest batch is on disk, and fills its memory
// next. It starts on the batches after that one too, so that later waits are short.
func (s *Sorter) reuseOldest(ctx context.Context) error {
	var previous chan struct{}
	for _, b := range s.sealed[:stages] {
		if b.written == nil {
			b.written = s.start(func() error { return s.spill(b) }, b.sorted, previous)
		}
		previous = b.written
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-s.sealed[0].written:
	}
	s.filling, s.sealed = s.sealed[0].emptied(), slices.Delete(s.sealed, 0, 1)
	return nil
}

// spill merges runs into one, after the others on disk.
func (s *Sorter) spill(runs ...run) error {
	w := s.store.create(totalSize(runs), largestRecord(runs))
	s.spilled = append(s.spilled, w.diskRun)
	return s.merger.merge(s.ctx, &s.tasks, runs, w.write)
}

// finish ends the input, and leaves runs that one merge can read at once.
func (s *Sorter) finish() error {
	if s.filling.count > 0 {
		s.seal()
	}
	s.filling.region.Free()
	s.filling = nil
	s.tasks.Wait()
	s.sealed = slices.DeleteFunc(s.sealed, func(b *batch) bool {
		if b.written != nil {
			b.region.Free()
		}
		return b.written != nil
	})
	for s.ctx.Err() == nil && s.fanIn(s.spilled) < len(s.spilled) {
		if err := s.mergePass(); err != nil {
			return err
		}
	}
	return context.Cause(s.ctx)
}

// fanIn returns how many of the first runs can be merged at once.
func (s *Sorter) fanIn(runs []run) int {
	room := s.budget.cursorBytes
	for i, run := range runs {
		if room -= s.budget.cursorSize(run); room < 0 {
			return i
		}
	}
	return len(runs)
}

// mergePass merges neighbouring runs into new files, until few enough are left
// or each has been merged once.
func (s *Sorter) mergePass() error {
	rest := s.spilled
	s.spilled, s.store.current = nil, nil
	room := int64(s.budget.cursorBytes)
	for _, run := range rest {
		room -= int64(s.budget.cursorSize(run))
	}
	for len(rest) > 0 && room < 0 {
		n := s.fanIn(rest)
		if err := s.spill(rest[:n]...); err != nil {
			return err
		}
		for _, run := range rest[:n] {
			room += int64(s.budget.cursorSize(run))
		}
		room -= int64(s.budget.cursorSize(s.spilled[len(s.spilled)-1]))
		rest = rest[n:]
	}
	s.spilled = append(s.spilled, rest...)
	return nil
}
