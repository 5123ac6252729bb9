package array

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/records"
)

// A Budget is the memory that a sort may take.
type Budget struct {
	Bytes  int64
	Stated bool // by the user; the default is half of what there is
	Check  bool // the result will be checked, which takes more
}

// stretchesTo is for what cannot be sorted but in memory.
func (b Budget) stretchesTo(need float64) bool {
	if b.Stated {
		return need <= float64(b.Bytes)+freeBytes
	}
	return need <= 2*float64(b.Bytes)+freeBytes
}

func (b Budget) shortOf(need float64) error {
	return fmt.Errorf("this one needs about %.0f MiB, where --memory is %d MiB", math.Ceil(need/(1<<20)), b.Bytes>>20)
}

// freeBytes fits in what the process takes beside any budget.
const freeBytes = 4 << 20

// bytesPerElement bounds what a sort in memory takes, with its scratch.
func (o Options) bytesPerElement(t *Type, b Budget) float64 {
	const index = 8
	width := float64(t.width)
	need := 4*width + 3*index
	if t.format == nil && !o.Indices && o.Top == All {
		need = 2 * width
	} else if t.format == nil && o.Top != All && o.Top <= streamedTop && !b.Stated {
		need = 2 * width // unless the slices are short
	}
	if b.Check {
		need += 4*width + 3*index
	}
	return need
}

// Up to streamedTop, a long file is quicker to filter as it is read than to hold.
const streamedTop = 1 << 12

var errOverBudget = errors.New("over the memory budget")

// Load reads a file as an Array, if that fits the budget and holds it exactly. Otherwise
// the File has only its Format, and the input is still unread, for Records.
func (o Options) Load(in *records.Input, b Budget, onlyOnCPU bool, progress Progress) (File, error) {
	head, all, err := in.Head()
	if err != nil {
		return File{}, err
	}
	if o.From, err = o.Detect(head); err != nil {
		return File{}, err
	}
	// A stream is held twice while it is read, and stays beside the records if it proves too long.
	limit, mostLines := b.Bytes/8, int64(0)
	var h npyHeader
	switch h.Type = o.Type; o.From {
	case Text:
		if o.MoveLines || o.Decimal != nil || !all && !strings.ContainsAny(head, "\r\n") { // a long line may be past the limit
			return File{Format: Text}, nil
		}
		mostLines = int64(float64(b.Bytes/2) / (8 + o.bytesPerElement(int64Type, b)))
	case NPY:
		if h, err = parseNPY(head); err != nil {
			return File{}, err
		}
		fallthrough
	default:
		if fits := int64(float64(b.Bytes) / o.bytesPerElement(h.Type, b) * float64(h.width)); in.Size() >= 0 || fits < limit {
			limit = fits
		}
	}
	if onlyOnCPU && o.Top != All && o.Top <= streamedTop {
		limit = min(limit, freeBytes)
	}
	if len(h.shape) > 1 {
		if limit, err = o.admit(h, in.Size(), b); err != nil {
			return File{}, err
		}
	}
	whole, err := in.Whole(limit)
	switch {
	case err == nil && whole == nil && len(h.shape) > 1:
		return File{}, fmt.Errorf("the file holds more than the %d bytes of data that its header claims; the rest would be lost", h.claimed)
	case err != nil || whole == nil:
		return File{Format: o.From}, err
	}
	file, err := o.read(whole, whole.Size(), mostLines, progress)
	if errors.Is(err, errInexact) || errors.Is(err, errOverBudget) {
		return File{Format: o.From}, nil
	}
	return file, err
}

// admit returns the size of a file of several axes, if there is memory for it.
func (o Options) admit(h npyHeader, size int64, b Budget) (int64, error) {
	data, _ := h.claimed.Float64()
	need := data / float64(h.width) * o.bytesPerElement(h.Type, b)
	if size < 0 {
		need += data
	} else if err := h.checkData(size - int64(h.length)); err != nil {
		return 0, err
	}
	if h.fortran && o.To != "" && o.To != NPY {
		need += data + 16*data/float64(h.width)
	}
	if !b.stretchesTo(need) {
		return 0, fmt.Errorf("an array of several axes is sorted in memory, and %w", b.shortOf(need))
	}
	return int64(h.length) + h.claimed.Int64(), nil
}
