package kernels

// TopMinima deals slices out to groups and finds the first key of each.
type TopMinima struct {
	PlainSize
	Key KeyFormat
}

func (t TopMinima) define(d *defines) {
	t.PlainSize.define(d)
	Elements{Key: t.Key, ValueWords: 1, Indices: true, Numbered: true}.define(d, false)
}

type (
	// TopCandidates lists the members of the groups with the least minima.
	TopCandidates struct{ PlainSize }
	// TopResults writes the first indices of each sorted slice.
	TopResults struct{ PlainSize }
)
