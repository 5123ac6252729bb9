package fuzz

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort"
)

// A panel is a Sorter that also gives a copy of each job to its rivals, and
// fails unless they leave the same bits.
type panel struct {
	lanesort.Sorter
	rivals []rival
	agreed int // jobs of several keys that the last rival carried out
}

type rival struct {
	lanesort.Sorter
	mayRefuse func(*lanesort.Job, error) bool
}

func (p *panel) Do(ctx context.Context, job *lanesort.Job) error {
	input := cloneJob(job)
	ours := p.Sorter.Do(ctx, job)
	for i, r := range p.rivals {
		copied, want := cloneJob(input), job
		switch err := r.Do(ctx, copied); {
		case ours == nil && err != nil && r.mayRefuse(job, err):
			want = input
		case fmt.Sprint(err) != fmt.Sprint(ours):
			return fmt.Errorf("%s gives %w, but the CPU gives %w", r.Info().Backend, err, ours)
		case i == len(p.rivals)-1 && err == nil && job.Keys[0].Words.Len() > 1:
			p.agreed++
		}
		if err := compareJobs(copied, want); err != nil {
			return fmt.Errorf("%s differs from the CPU: %w", r.Info().Backend, err)
		}
	}
	return ours
}

func (p *panel) Close() error {
	err := p.Sorter.Close()
	for _, r := range p.rivals {
		err = errors.Join(err, r.Close())
	}
	return err
}

func cloneWords(w lanesort.Words) lanesort.Words {
	return lanesort.Words{U8: slices.Clone(w.U8), U16: slices.Clone(w.U16), U32: slices.Clone(w.U32), U64: slices.Clone(w.U64)}
}

func cloneJob(job *lanesort.Job) *lanesort.Job {
	c := *job
	c.Keys = slices.Clone(job.Keys)
	for i := range c.Keys {
		c.Keys[i].Words = cloneWords(job.Keys[i].Words)
	}
	c.Values, c.Splitters = cloneWords(job.Values), cloneWords(job.Splitters)
	c.Offsets, c.Layout.Segments = slices.Clone(job.Offsets), slices.Clone(job.Layout.Segments)
	return &c
}

func compareJobs(got, want *lanesort.Job) error {
	err := errors.Join(
		compareWords("value", got.Values, want.Values),
		compareWords("splitter", got.Splitters, want.Splitters),
		compare("offset", got.Offsets, want.Offsets),
		compare("segment", got.Layout.Segments, want.Layout.Segments),
	)
	for i := range want.Keys {
		err = errors.Join(err, compareWords("key", got.Keys[i].Words, want.Keys[i].Words))
	}
	return err
}

func compareWords(what string, got, want lanesort.Words) error {
	return errors.Join(compare(what, got.U8, want.U8), compare(what, got.U16, want.U16),
		compare(what, got.U32, want.U32), compare(what, got.U64, want.U64))
}

func compare[T lanesort.Number](what string, got, want []T) error {
	for i := range want {
		if got[i] != want[i] {
			return fmt.Errorf("%s %d is %v, want %v", what, i, got[i], want[i])
		}
	}
	return nil
}
