package simt

// NewWrapped is New with another device between the driver and the simulator.
var NewWrapped = newSorter

// Calls returns how often a subgroup has called a function of a kernel.
func (s *Sorter) Calls(kernel, function string) int {
	return s.device.Counters().Kernels[kernel].Calls[function]
}

// Explain makes a Fault of what the Sorter's device reports.
func (s *Sorter) Explain(err error) error { return s.config.explain(err) }
