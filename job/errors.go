package job

import (
	"errors"
	"fmt"
)

// Errors are wrapped with their cause; test for them with [errors.Is].
var (
	// ErrInvalid reports a bad argument. The data is untouched.
	ErrInvalid = errors.New("lanesort: invalid argument")
	// ErrTuning reports a [Tuning] that the device cannot run. The message
	// names the field, the limit and a value that works.
	ErrTuning = errors.New("lanesort: tuning refused")
	// ErrTooLarge reports a job past a limit of the Sorter or its device.
	ErrTooLarge = errors.New("lanesort: too large")
	// ErrClosed reports use after Close or Release.
	ErrClosed = errors.New("lanesort: closed")
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}
