package driver

import (
	"context"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
)

const (
	wordBytes = 4
	halfBytes = wordBytes / 2
	unlimited = math.MaxInt64
)

func bytesOf(words int) int64 { return wordBytes * int64(words) }

// wordsFor returns how many words hold that many bytes.
func wordsFor(bytes int) int { return (bytes + wordBytes - 1) / wordBytes }

// Find returns p's buffer with that role, or plan.None.
func Find(p *plan.Plan, role plan.Role) plan.BufferID {
	return max(plan.None, plan.BufferID(slices.IndexFunc(p.Buffers, func(b plan.Buffer) bool { return b.Role == role })))
}

// spansFor returns the sizes of p's buffers, indexed by ID.
func spansFor(p *plan.Plan) []device.Span {
	spans := make([]device.Span, len(p.Buffers))
	for id, buffer := range p.Buffers {
		spans[id].Words = buffer.Words
	}
	return spans
}

// Allocate makes every buffer of p, indexed by ID, and uploads its tables.
func Allocate(ctx context.Context, dev device.Device, p *plan.Plan) (spans []device.Span, err error) {
	spans = spansFor(p)
	for id := range spans {
		if spans[id].Words == 0 {
			continue
		}
		if spans[id].Buffer, err = dev.Allocate(spans[id].Words); err != nil {
			Release(spans)
			return nil, err
		}
	}
	if err := uploadTables(ctx, dev, p, spans); err != nil {
		Release(spans)
		return nil, err
	}
	return spans, nil
}

// Release frees what Allocate made.
func Release(spans []device.Span) {
	for _, span := range spans {
		if span.Buffer != nil {
			span.Buffer.Release()
		}
	}
}

func tables(p *plan.Plan, spans []device.Span) (uploads []device.Transfer) {
	for id, buffer := range p.Buffers {
		if buffer.Role == plan.Table {
			uploads = append(uploads, device.Transfer{Buffer: spans[id].Buffer, Host: buffer.Data})
		}
	}
	return uploads
}

func uploadTables(ctx context.Context, dev device.Device, p *plan.Plan, spans []device.Span) error {
	if uploads := tables(p, spans); len(uploads) > 0 {
		return dev.Upload(ctx, uploads...)
	}
	return nil
}
