package plan

import (
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/job"
)

// A partition is what the steps of one Hybrid sort share; see partition.wgsl.
type partition struct {
	*builder
	scatter   kernels.PartitionScatter
	finish    kernels.Finish
	sample    kernels.Block
	levels    []level
	bandTiles int

	home, spare arrays
	// Each level reads one of these pairs, and fills the other for the next.
	totals, segments [2]BufferID

	splitters, owners, tiles, oracle, tileCounts, bandCounts, finishTiles BufferID

	sized indirectTable
}

// hybrid sorts data in place or, under OpPerm, finds its indices. It queues every step
// that the keys could need, and the device runs those that they do.
func (b *builder) hybrid(data arrays) error {
	defaults := radixDefaultsFor(b.info, b.shape.KeyWords, b.shape.ValueWords)
	tile, err := b.useTile(job.Hybrid, defaults.scatter)
	if err != nil {
		return err
	}
	if b.shape.N >= defaults.largeFinishFrom {
		defaults.finish.threads *= 2
	}
	p := &partition{
		builder: b, home: b.homeOf(data), finish: b.chooseFinish(tile.Keys(), defaults.finish),
		scatter: kernels.PartitionScatter{Key: b.keyFormat(), ValueWords: b.shape.ValueWords, Tile: tile},
	}
	p.sample = b.chooseFinish(tile.Keys(), defaults.sample).Block
	p.spare = b.scratchLike(p.home)
	p.planLevels()
	p.allocateTables()

	if b.shape.Op == job.OpPerm {
		b.number(data.values)
	}
	b.dispatch(kernels.PartitionRoot{KeyWords: b.shape.KeyWords}.With(kernels.PartitionRootArgs{
		CountParams: b.countParams(), PartitionParams: p.params(0), NextRowWords: p.levels[0].buckets,
		CountBuffer: b.countOr(data.keys), BandCounts: p.bandCounts, NextTotals: p.totals[0], NextSegments: p.segments[0],
	}), 1)
	from := data
	for depth := range p.levels {
		to := alternation(p.home, p.spare, depth+1)
		p.split(depth, from, to)
		from = to
	}
	p.finishBuckets()
	return nil
}

func (p *partition) allocateTables() {
	var most level
	var splitters, tileCounts, bandCounts int
	for _, l := range p.levels {
		most.segments, most.tiles, most.bands = max(most.segments, l.segments), max(most.tiles, l.tiles), max(most.bands, l.bands)
		splitters, tileCounts, bandCounts = max(splitters, l.segments*l.buckets), max(tileCounts, l.tiles*l.buckets), max(bandCounts, (l.bands+1)*l.buckets)
	}
	for side := range 2 {
		p.totals[side] = p.buffer(Scratch, kernels.Totals)
		p.segments[side] = p.buffer(Scratch, p.mostSegments()*kernels.SegmentWords)
	}
	p.splitters = p.buffer(Scratch, splitters*p.shape.KeyWords)
	p.owners = p.buffer(Scratch, most.tiles+most.bands)
	p.tiles = p.buffer(Scratch, most.tiles*kernels.PartitionTileWords)
	p.tileCounts, p.bandCounts = p.buffer(Scratch, tileCounts), p.buffer(Scratch, bandCounts)
	// The last block of a tile may use only one byte of each word.
	const blockWords = kernels.OracleBlock / 4
	tileWords := ceilDiv(p.tileKeys(), kernels.OracleBlock) * blockWords
	p.oracle = p.buffer(Scratch, ceilDiv(p.shape.N, p.tileKeys())*tileWords+most.segments*blockWords*3/4)
	p.finishTiles = p.buffer(Scratch, p.mostFinishTiles()*kernels.FinishTileWords)
	p.sized = p.indirectTable(kernels.PartitionDispatches, max(2*most.tiles, p.mostFinishTiles()))
}

func (p *partition) params(depth int) kernels.PartitionParams {
	l := p.levels[depth]
	return kernels.PartitionParams{TileKeys: p.tileKeys(), BandTiles: p.bandTiles, FinishKeys: p.finish.Block.Tile(), RowWords: l.buckets, FirstBandOwner: l.tiles}
}

// segmentGroups sizes a dispatch whose workgroups take segment after segment.
func segmentGroups(segments int) int { return min(segments, 256) }

// split queues one level.
func (p *partition) split(depth int, from, to arrays) {
	l, key := p.levels[depth], p.keyFormat()
	own, next := depth%2, 1-depth%2
	// The finish gives bare keys back from their ordered bits, which forget which zero or NaN a key was.
	isolate := p.finish.Bare && key.Float

	p.dispatch(kernels.PartitionSample{Key: key, Block: p.sample}.With(kernels.PartitionSampleArgs{
		PartitionParams: p.params(depth), IndirectParams: p.sized.params,
		Workgroups: segmentGroups(l.segments), Seed: int(p.info.Seed) + depth<<24, IsolateLookalikes: isolate && depth == 0,
		Keys: from.keys, Totals: p.totals[own], Segments: p.segments[own], NextTotals: p.totals[next],
		Splitters: p.splitters, Owners: p.owners, BandCounts: p.bandCounts, IndirectArgs: p.sized.buffer,
	}), segmentGroups(l.segments))

	p.dispatchIndirect(kernels.PartitionCount{Key: key, PlainSize: p.loneSize()}.With(kernels.PartitionCountArgs{
		PartitionParams: p.params(depth),
		Keys:            from.keys, Owners: p.owners, Segments: p.segments[own], Splitters: p.splitters,
		Oracle: p.oracle, TileCounts: p.tileCounts, BandCounts: p.bandCounts, Tiles: p.tiles,
	}), l.tiles, p.sized.arguments(kernels.EachTile))

	p.dispatchIndirect(kernels.PartitionOffsets{Key: key, PlainSize: p.plainSize()}.With(kernels.PartitionOffsetsArgs{
		PartitionParams: p.params(depth), NextRowWords: p.levels[min(depth+1, len(p.levels)-1)].buckets,
		ToSpare: to == p.spare, IsolateLookalikes: isolate,
		Owners: p.owners, Segments: p.segments[own], Splitters: p.splitters, BandCounts: p.bandCounts, TileCounts: p.tileCounts,
		FinishTiles: p.finishTiles, NextTotals: p.totals[next], NextSegments: p.segments[next],
	}), 2*l.bands, p.sized.arguments(kernels.TwiceEachBand))

	p.dispatchIndirect(p.scatter.With(kernels.PartitionScatterArgs{
		RowWords: l.buckets, Interchangeable: p.wholeKeys() && (!key.Float || depth > 0), // the first level sets lookalikes apart
		KeysIn: from.keys, KeysOut: to.keys, ValuesIn: from.values, ValuesOut: to.values,
		Tiles: p.tiles, Oracle: p.oracle, TileCounts: p.tileCounts, BandCounts: p.bandCounts,
	}), 2*l.tiles, p.sized.arguments(kernels.EachHalfTile))
}

// finishBuckets queues what follows the last level.
func (p *partition) finishBuckets() {
	side, groups := len(p.levels)%2, segmentGroups(p.mostSegments())
	p.dispatch(kernels.PartitionLeftovers{Key: p.keyFormat(), ValueWords: p.shape.ValueWords, PlainSize: p.plainSize()}.With(kernels.PartitionLeftoversArgs{
		IndirectParams: p.sized.params, Workgroups: groups, InSpare: side == 1,
		Totals: p.totals[side], Segments: p.segments[side], IndirectArgs: p.sized.buffer,
		HomeKeys: p.home.keys, SpareKeys: p.spare.keys, HomeValues: p.home.values, SpareValues: p.spare.values,
	}), groups)

	p.dispatchIndirect(p.finish.With(kernels.FinishArgs{
		KeepKeys: p.shape.Op == job.OpSort, FinishTiles: p.finishTiles,
		HomeKeys: p.home.keys, SpareKeys: p.spare.keys, HomeValues: p.home.values, SpareValues: p.spare.values,
	}), p.mostFinishTiles(), p.sized.arguments(kernels.EachFinishTile))
}
