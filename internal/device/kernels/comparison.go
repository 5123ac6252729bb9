package kernels

// MergeTile sorts the pieces of slices that each tile holds.
type MergeTile struct{ Sort }

func (m MergeTile) define(d *defines) {
	m.Sort.define(d, m.Block.Size, !m.Elements.Numbered)
	d.flag("TWO_RUNS", false)
}

// MergePass merges sorted runs in pairs.
type MergePass struct {
	Sort
	// Probes is how many threads search for the ends of a tile, at most
	// Block.Size. With none, MergeSplits has found them.
	Probes int
}

func (m MergePass) define(d *defines) {
	m.Sort.define(d, m.Block.Size, false)
	d.constant("PROBES", m.Probes)
	d.flag("SEARCHES", m.Probes > 0)
	d.flag("TWO_RUNS", true)
}

// MergeSplits is a MergePass's search alone, in workgroups of Probes threads.
type MergeSplits MergePass

func (m MergeSplits) define(d *defines) {
	m.Sort.define(d, m.Probes, false)
	d.constant("PROBES", m.Probes)
	d.flag("SEARCHES", true)
}

// MergeSettle makes the splits that MergeSplits found for a Comparator agree.
type MergeSettle struct {
	PlainSize
	Slicing Slicing
	Tile    int // of the MergePass
}

func (m MergeSettle) define(d *defines) {
	m.PlainSize.define(d)
	m.Slicing.define(d)
	d.constant("TILE", m.Tile)
	d.flag("SEARCHES", false)
}

// MergeSchedule sizes the dispatches that sort Tallied slices.
type MergeSchedule struct{ PlainSize }

func (m MergeSchedule) define(d *defines) { m.PlainSize.define(d) }

// BitonicTile takes the steps of a bitonic network that stay within a tile,
// whose size must be a power of two.
type BitonicTile struct{ Sort }

func (b BitonicTile) define(d *defines) {
	MergeTile(b).define(d)
	d.constant("COMPARATORS_PER_THREAD", (b.Block.KeysPerThread+1)/2)
}

// BitonicStep takes one step that spans tiles, on Indirect elements.
type BitonicStep struct{ Sort }

func (b BitonicStep) define(d *defines) { b.Sort.define(d, b.Block.Size, true) }
