package simt

// Stats counts what a Sorter's device has done since [New].
type Stats struct {
	// The calls that [Failures] can make fail. Dispatches include the probe of each
	// new kernel, and those to which an earlier one gave no workgroups.
	Compilations, Allocations, Transfers, Dispatches int

	// Workgroups counts those that ran, but for probes.
	Workgroups int
	// Ballots counts subgroup ballots. It stays zero under the other rankings.
	Ballots int
	// Fallbacks counts the times that a subgroup gave up waiting for an earlier
	// tile and recounted it.
	Fallbacks int
	// Kernels divides Workgroups by the name of the kernel.
	Kernels map[string]int

	DeviceBytes, PeakDeviceBytes int64 // in buffers, now and at most
}

// fallbackFunction is where look_back.wgsl recounts a tile.
const fallbackFunction = "fall_back"

// Stats returns the counts so far. It does not wait for running calls.
func (s *Sorter) Stats() Stats {
	c := s.device.Counters()
	stats := Stats{
		Compilations: c.Compilations, Allocations: c.Allocations, Transfers: c.Transfers, Dispatches: c.Dispatches,
		Kernels: map[string]int{}, DeviceBytes: c.Bytes, PeakDeviceBytes: c.PeakBytes,
	}
	for name, activity := range c.Kernels {
		stats.Kernels[name] = activity.Workgroups
		stats.Workgroups += activity.Workgroups
		stats.Fallbacks += activity.Calls[fallbackFunction]
		stats.Ballots += activity.Ballots
	}
	return stats
}
