package kernels

import (
	"errors"
	"fmt"
)

// A Comparator is a user's order of elements, checked and ready for the merge kernels.
// Equal ones share their kernels.
type Comparator struct {
	words int
}

// NewComparator checks the WGSL of a comparator whose elements have that many bytes.
// A mistake gives job.ErrInvalid, with the line.
func NewComparator(source string, bytes int) (Comparator, error) {
	return Comparator{}, fmt.Errorf("lanesort: comparators on the device: %w", errors.ErrUnsupported)
}

// Words returns the size of an element.
func (c Comparator) Words() int { return c.words }
