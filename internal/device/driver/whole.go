package driver

import (
	"context"
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// An execution is the state of one Do, which holds the driver's lock.
type execution struct {
	*Driver
	// tooMany is the fewest bytes for which the device has run out of memory.
	tooMany int64
}

// A portion is a job, or a part of one.
type portion struct {
	job.Job
	base  int    // added to every index that the portion writes
	spare *spare // of the outermost portion that is joined in place, if any
}

func (p *portion) keys() job.Words { return p.Keys[0].Words }

// whole runs p on the device in one piece. If it fails, only indices may have been written.
func (e *execution) whole(ctx context.Context, p *portion, shape plan.Shape) error {
	chosen, err := e.compiler.planWithin(ctx, shape, e.tuningFor(shape), e.pool.room())
	if chosen == nil {
		return err
	}
	need := chosen.Bytes()
	if need >= e.tooMany {
		return fmt.Errorf("%w: %d keys need %d bytes", device.ErrOutOfMemory, shape.N, need)
	}
	if err == nil {
		err = e.execute(ctx, p, chosen, shape.KeyWords)
	}
	if errors.Is(err, device.ErrOutOfMemory) {
		e.tooMany = need
	}
	return err
}

func (e *execution) execute(ctx context.Context, p *portion, chosen *plan.Plan, keyWords int) (err error) {
	spans := spansFor(chosen)
	if err := e.pool.lend(spans); err != nil {
		return err
	}
	defer func() {
		if e.config.FreshBuffers || errors.Is(err, device.ErrOutOfMemory) {
			e.pool.free(spans)
		} else {
			e.pool.keep(spans)
		}
		e.scheduleEviction()
	}()

	var host hostWords
	defer host.release()
	if err := host.lower(ctx, p, keyWords); err != nil {
		return err
	}
	uploads, downloads := host.transfers(p, chosen, spans)
	if err := e.dev.Upload(ctx, uploads...); err != nil {
		return err
	}
	if err := e.run(ctx, chosen.Steps, spans); err != nil {
		return err
	}
	if err := e.dev.Download(ctx, downloads...); err != nil {
		return err
	}
	host.raise(p)
	return nil
}

// run queues steps on the buffers in spans.
func (d *Driver) run(ctx context.Context, steps []plan.Step, spans []device.Span) (err error) {
	if d.steps, err = d.compiler.Bind(d.steps[:0], steps, spans); err == nil {
		err = d.dev.Run(ctx, d.steps)
	}
	clear(d.steps) // so that released buffers can be collected
	return err
}

// hostWords are a portion's slices as the device holds them: the caller's own
// where their form is the same, and otherwise scratch.
type hostWords struct {
	scratch
	keys                       []byte
	values, splitters, offsets []uint32
	widened                    []uint32   // holds keys of 8 bits
	result                     *byteRange // of the keys, if they come back
}

func (h *hostWords) lower(ctx context.Context, p *portion, keyWords int) (err error) {
	h.values = deviceWords(p.Values)
	if p.recodesIndices() {
		h.values = h.words(32, p.Values.Len()).U32
	}
	if p.Op.Describe().Buckets {
		h.offsets = h.words(32, len(p.Offsets)).U32
		if h.splitters, err = widen(ctx, &h.scratch, p.Splitters, signFlip(&p.Keys[0])); err != nil {
			return err
		}
	}
	switch keys := p.keys(); {
	case len(p.Keys) > 1:
		packed, err := pack(ctx, &h.scratch, p.Keys, keyWords)
		h.keys = BytesOf(packed)
		return err
	case keys.Bits() == 8 && p.Op != job.OpPermWith:
		h.widened, err = widen(ctx, &h.scratch, keys, signFlip(&p.Keys[0]))
		h.keys = BytesOf(h.widened)
	default:
		h.keys = keys.Bytes()
	}
	return err
}

func (p *portion) recodesIndices() bool {
	return p.Op.Describe().Indices && (p.Values.Bits() == 64 || p.base != 0)
}

func (h *hostWords) transfers(portion *portion, p *plan.Plan, spans []device.Span) (uploads, downloads []device.Transfer) {
	indices := portion.Op.Describe().Indices
	uploads = tables(p, spans)
	for id, buffer := range p.Buffers {
		transfer := device.Transfer{Buffer: spans[id].Buffer}
		var in, out bool
		switch buffer.Role {
		case plan.Keys, plan.SplitKeys:
			keys := newByteRange(transfer.Buffer, 0, h.keys)
			keys.inner.Expendable = h.widened != nil
			if buffer.Role == plan.Keys {
				keys.fillEdges()
				uploads = append(uploads, keys.transfers()...)
			}
			if buffer.Role == p.ResultOf(plan.Keys) && !indices {
				h.result, downloads = keys, append(downloads, keys.transfers()...)
			}
		case plan.Values, plan.SplitValues:
			transfer.Host, in, out = h.values, buffer.Role == plan.Values && !indices, buffer.Role == p.ResultOf(plan.Values)
			transfer.Expendable = indices
		case plan.Splitters:
			transfer.Host, in = h.splitters, true
		case plan.Offsets:
			transfer.Host, transfer.Expendable, out = h.offsets, true, true
		}
		if in {
			uploads = append(uploads, transfer)
		}
		if out {
			downloads = append(downloads, transfer)
		}
	}
	return uploads, downloads
}

// raise moves the results that landed in scratch to the caller's slices.
func (h *hostWords) raise(p *portion) {
	if h.result != nil {
		h.result.takeEdges()
		commitBlocks(len(h.widened), recode(p.keys(), job.Words{U32: h.widened}, signFlip(&p.Keys[0]), 0))
	}
	if p.recodesIndices() {
		commitBlocks(len(h.values), recode(p.Values, job.Words{U32: h.values}, 0, p.base))
	}
	for bucket, offset := range h.offsets {
		p.Offsets[bucket] = int(offset)
	}
}

// permWith runs an OpPermWith whole. Only its caller can compare elements on the host,
// so it is told if the job must be halved.
func (e *execution) permWith(ctx context.Context, p *portion) error {
	shape, err := ShapeOfComparison(&p.Job)
	if err != nil {
		return err
	}
	if NothingToCompare(&p.Job) {
		p.keepOrder()
		return nil
	}
	err = e.whole(ctx, p, shape)
	if errors.Is(err, device.ErrOutOfMemory) && e.tooMany > smallestDevice {
		return fmt.Errorf("%w: %w", job.ErrTooLarge, err)
	}
	return err
}
