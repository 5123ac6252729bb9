package beamsort

import (
	"fmt"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/lanesort/lanesort"
)

// blockBytes leaves a few kilobytes for each of a thousand ranges.
const blockBytes = 4 << 20

func init() {
	register.DoFn3x1[[]byte, []byte, func(block), error](&packFn{})
	register.Emitter1[block]()
}

// packFn gathers the records of a bundle into blocks.
type packFn struct {
	MaxRecord int

	block  block
	record record
}

// StartBundle drops what a failed bundle left, since the runner will send that again.
func (fn *packFn) StartBundle(func(block)) { fn.block = nil }

func (fn *packFn) ProcessElement(key, value []byte, emit func(block)) error {
	if size := len(key) + len(value); size > fn.MaxRecord {
		return fmt.Errorf("beamsort: %w: the record with key %.40q has %d bytes, and Memory allows %d", lanesort.ErrTooLarge, key, size, fn.MaxRecord)
	}
	fn.record = appendRecord(fn.record[:0], key, value)
	if fn.block = appendField(fn.block, fn.record); len(fn.block) >= blockBytes {
		fn.FinishBundle(emit)
	}
	return nil
}

func (fn *packFn) FinishBundle(emit func(block)) {
	if len(fn.block) > 0 {
		emit(fn.block)
	}
	fn.block = nil // the runner may keep the block
}
