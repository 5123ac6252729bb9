package kernels

import "github.com/lanesort/lanesort/job"

// RadixLanes divides the size of every workgroup that ranks.
const RadixLanes = 32

// MaxRankedTile keeps a tile's places within the 16 bits that ranking leaves them.
const MaxRankedTile = 1<<16 - 1

// A RankedTile is the shape of a workgroup that puts its keys in the order of a digit.
type RankedTile struct {
	Ranking       job.Ranking
	WorkgroupSize int
	KeysPerThread int
	// The subgroup widths that Ballot ranking must serve; zero for the others.
	SubgroupMin, SubgroupMax int
}

// Keys returns the number of keys that a workgroup moves.
func (t RankedTile) Keys() int { return t.WorkgroupSize * t.KeysPerThread }

// groups returns the most groups of lanes that rank with counters of their own.
func (t RankedTile) groups() int {
	if t.Ranking == job.Barrier {
		const barrierLanes = 16
		return t.WorkgroupSize / barrierLanes
	}
	return t.WorkgroupSize / max(t.SubgroupMin, RadixLanes)
}

// define serves rank.wgsl.
func (t RankedTile) define(d *defines) {
	d.workgroup(t.WorkgroupSize)
	d.subgroups(t.SubgroupMin, t.SubgroupMax)
	defineScan(d, Radix)
	d.constant("KEYS_PER_THREAD", t.KeysPerThread)
	d.constant("ODD_KEYS_PER_THREAD", t.KeysPerThread|1)
	d.constant("TILE_KEYS", t.Keys())
	// The larger of the two things that staging holds in turn, so no tile is too small for its counters.
	counters := ceilDiv(t.groups()*CounterRow, t.WorkgroupSize)
	d.constant("STAGING_WORDS", max(counters, t.KeysPerThread)*t.WorkgroupSize)
	d.constant("COUNTERS_PER_THREAD", counters)
	d.constant("DIGITS_PER_THREAD", ceilDiv(Radix, t.WorkgroupSize))
	batch := min(t.groups()&-t.groups(), 8)
	d.constant("GROUPS", t.groups())
	d.constant("BATCH_GROUPS", batch)
	d.constant("GROUP_BATCHES", t.groups()/batch)
	d.flag("BARRIER_RANKING", t.Ranking == job.Barrier)
	d.flag("ATOMIC_RANKING", t.Ranking == job.Atomic)
	d.flag("WIDE_SUBGROUPS", t.SubgroupMax > RadixLanes)
}

func defineValues(d *defines, words int) {
	d.wordsAlias("Value", words)
	d.constant("VALUE_WORDS", words)
	d.flag("HAS_VALUES", words > 0)
	d.flag("WIDE_VALUES", words == 2)
}

// defineScan serves scan.wgsl, which takes any even multiple of its rows.
func defineScan(d *defines, items int) {
	d.constant("SCAN_ROW_ITEMS", items/ScanRows)
	d.constant("SCAN_ROW_WORDS", items/ScanRows+1)
}
