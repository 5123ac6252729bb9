package gpu

import "github.com/lanesort/lanesort/internal/device"

// NewOn returns a Sorter on dev, so that a test can stand between the two.
func NewOn(dev device.Device) (*Sorter, error) { return newSorter(dev, Config{}, false) }
