package fuzz

import (
	"context"
	"errors"
	"fmt"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
	jobs "github.com/lanesort/lanesort/job"
)

// A differential is a Sorter that also gives a copy of each job to its peers, and
// fails unless they leave the same bits.
type differential struct {
	lanesort.Sorter
	peers  []peer
	agreed int // jobs of several keys that the last peer carried out
}

type peer struct {
	lanesort.Sorter
	mayRefuse func(*lanesort.Job, error) bool
}

func (d *differential) Do(ctx context.Context, job *lanesort.Job) error {
	if job.Op.Base() == jobs.OpPermWith && len(d.peers) > 0 {
		return d.compareDevices(ctx, job)
	}
	input := drivertest.Clone(job)
	ours := d.Sorter.Do(ctx, job)
	for i, r := range d.peers {
		copied, want := drivertest.Clone(input), job
		switch err := r.Do(ctx, copied); {
		case ours == nil && err != nil && r.mayRefuse(job, err):
			want = input
		case fmt.Sprint(err) != fmt.Sprint(ours):
			return fmt.Errorf("%s gives %w, but the CPU gives %w", r.Info().Backend, err, ours)
		case i == len(d.peers)-1 && err == nil && job.Keys[0].Words.Len() > 1:
			d.agreed++
		}
		if err := drivertest.Equal(copied, want); err != nil {
			return fmt.Errorf("%s differs from the CPU: %w", r.Info().Backend, err)
		}
	}
	return ours
}

// compareDevices is Do for a comparator, which the CPU cannot read. The call then holds the result to Compare.
func (d *differential) compareDevices(ctx context.Context, job *lanesort.Job) error {
	input := drivertest.Clone(job)
	for i, r := range d.peers {
		copied := job
		if i > 0 {
			copied = drivertest.Clone(input)
		}
		switch err := r.Do(ctx, copied); {
		case err != nil && r.mayRefuse(job, err):
			return errors.ErrUnsupported
		case err != nil:
			return err
		}
		if err := drivertest.Equal(copied, job); err != nil {
			return fmt.Errorf("%s differs from %s: %w", r.Info().Backend, d.peers[0].Info().Backend, err)
		}
	}
	if job.Values.Len() > 1 {
		d.agreed++
	}
	return nil
}

func (d *differential) Close() error {
	err := d.Sorter.Close()
	for _, r := range d.peers {
		err = errors.Join(err, r.Close())
	}
	return err
}
