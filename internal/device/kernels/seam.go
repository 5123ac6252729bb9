// Code generated from the kernel files by go generate. DO NOT EDIT.

package kernels

import "github.com/lanesort/lanesort/internal/device"

// Sizes (Words) and offsets (At, Param) are in words.
const (
	TileDescriptorWords    = 4
	ProbeRan               = 1
	ProbeBadSubgroups      = 2
	FirstGroupParam        = 0 // added to workgroup_id where a dispatch was split at the device's limit
	ProbeParam             = 1 // to do nothing but prove that the pipeline runs; see entry.wgsl
	MaskLowParam           = 2 // the bits of an integer key that are compared
	MaskHighParam          = 3
	FlipLowParam           = 4 // the bits to invert, for sign and direction
	FlipHighParam          = 5
	NaNBitsParam           = 6 // the ordered bits of a NaN: none or all
	TileWords              = 5
	CopyWordsPerThread     = 8
	SegmentWords           = 10
	FewestBucketBits       = 3
	PartitionTileWords     = 6
	FinishTileWords        = 6
	Totals                 = 5
	EachTile               = 0
	EachHalfTile           = 1
	TwiceEachBand          = 2
	EachFinishTile         = 3
	PartitionDispatches    = 4
	OracleBlock            = 128
	ScanRows               = 16
	Batch                  = 8
	Radix                  = 256
	Slots                  = 9
	CountersWords          = 2080
	ScheduleWords          = 2068
	ScheduleBucketStartsAt = 20
	HistogramBatch         = 8
	ShortRun               = 16
	LastPass               = 2
	CounterRow             = 264
	DealWords              = 6
)

// TileDescriptorRow is a TileDescriptor of tile_descriptor.wgsl.
type TileDescriptorRow struct {
	Start   int // the address of the slice
	Length  int // of the slice
	Offset  int // of the tile in the slice
	LastRun int // the length of the runs that the slice's last merge joins
}

// Append adds the row to a table.
func (r TileDescriptorRow) Append(table []uint32) []uint32 {
	return append(table, uint32(r.Start), uint32(r.Length), uint32(r.Offset), uint32(r.LastRun))
}

// SortParams are the parameters of sort_params.wgsl.
type SortParams struct {
	Length        int // of each slice, unless a table gives it
	Stride        int // between neighbours in a slice
	Slices        int
	KeyWords      int
	KeepKeys      bool // unless a permutation has no more use for them
	AxisPositions bool // to turn flat indices into positions along the axis
}

// TileRow is a Tile of tile.wgsl.
type TileRow struct {
	Start      int // the address of its first key
	Count      int // of keys
	Longest    int // the length of its longest piece
	FirstPiece int // a row of the table of pieces, or the number of a slice
	Pieces     int
}

// Append adds the row to a table.
func (r TileRow) Append(table []uint32) []uint32 {
	return append(table, uint32(r.Start), uint32(r.Count), uint32(r.Longest), uint32(r.FirstPiece), uint32(r.Pieces))
}

// TileParams are the parameters of tile_params.wgsl.
type TileParams struct {
	SlicesPerTile int
	InPlace       bool
	MergeSize     int // of the one bitonic merge to finish; 0 for all those that fit in a tile
}

// RadixParams are the parameters of radix_params.wgsl.
type RadixParams struct {
	LowBit        int // where the lowest digit starts
	Digits        int
	SplitterCount int
}

// CountParams are the parameters of count_params.wgsl.
type CountParams struct {
	Capacity      int
	CountOnDevice bool
}

// PassParams are the parameters of pass_params.wgsl.
type PassParams struct {
	LastRun     int // the length of the runs that the last pass joins, unless a table gives it
	PassesAfter int
}

// IndirectParams are the parameters of indirect_params.wgsl.
type IndirectParams struct {
	DispatchLimit int
	DispatchParts int
}

// PartitionParams are the parameters of partition_params.wgsl.
type PartitionParams struct {
	TileKeys       int
	BandTiles      int
	FinishKeys     int // the most that a tile of the finish sorts
	RowWords       int // of this level's splitters and counts: the most buckets of a segment
	FirstBandOwner int // where the bands follow the tiles in the table of owners
}

// DealRow is a Deal of deal_row.wgsl.
type DealRow struct {
	Start          int
	Groups         int
	GroupSize      int
	FirstMinimum   int
	FirstCandidate int
	FirstResult    int
}

// Append adds the row to a table.
func (r DealRow) Append(table []uint32) []uint32 {
	return append(table, uint32(r.Start), uint32(r.Groups), uint32(r.GroupSize), uint32(r.FirstMinimum), uint32(r.FirstCandidate), uint32(r.FirstResult))
}

// TopParams are the parameters of top_params.wgsl.
type TopParams struct {
	Length    int // of each slice of keys
	Stride    int
	Slices    int
	K         int
	Groups    int // in each slice
	GroupSize int
	Hand      int // how many neighbouring keys are dealt at a time
}

// BitonicStepArgs are the parameters and buffers of bitonic_step.wgsl.
type BitonicStepArgs struct {
	SortParams
	LastRun     int // half the size of the merge
	Distance    int
	KeysIn      Buffer
	ValuesIn    Buffer
	CountIn     Buffer
	Descriptors Buffer
}

// With gives the kernel its arguments.
func (k BitonicStep) With(a BitonicStepArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.KeyWords), 11: flagWord(a.KeepKeys), 12: flagWord(a.AxisPositions), 13: uint32(a.LastRun), 14: uint32(a.Distance)}, Bindings{a.KeysIn, a.ValuesIn, a.CountIn, a.Descriptors}}
}
func (BitonicStep) name() string { return "bitonic_step" }

// BitonicTileArgs are the parameters and buffers of bitonic_tile.wgsl.
type BitonicTileArgs struct {
	SortParams
	TileParams
	CountIn   Buffer
	KeysIn    Buffer
	ValuesIn  Buffer
	KeysOut   Buffer
	ValuesOut Buffer
	Tiles     Buffer
	Pieces    Buffer
}

// With gives the kernel its arguments.
func (k BitonicTile) With(a BitonicTileArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.KeyWords), 11: flagWord(a.KeepKeys), 12: flagWord(a.AxisPositions), 13: uint32(a.SlicesPerTile), 14: flagWord(a.InPlace), 15: uint32(a.MergeSize)}, Bindings{a.CountIn, a.KeysIn, a.ValuesIn, a.KeysOut, a.ValuesOut, a.Tiles, a.Pieces}}
}
func (BitonicTile) name() string { return "bitonic_tile" }

// BucketOffsetsArgs are the parameters and buffers of bucket_offsets.wgsl.
type BucketOffsetsArgs struct {
	RadixParams
	Count     int
	Buckets   int
	Splitters Buffer
	Keys      Buffer
	Offsets   Buffer
	CountIn   Buffer
}

// With gives the kernel its arguments.
func (k BucketOffsets) With(a BucketOffsetsArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.LowBit), 8: uint32(a.Digits), 9: uint32(a.SplitterCount), 10: uint32(a.Count), 11: uint32(a.Buckets)}, Bindings{a.Splitters, a.Keys, a.Offsets, a.CountIn}}
}
func (BucketOffsets) name() string { return "bucket_offsets" }

// ClampArgs are the parameters and buffers of clamp.wgsl.
type ClampArgs struct {
	SourceOffset int
	TargetOffset int
	Limit        int
	WordsIn      Buffer
	WordsOut     Buffer
}

// With gives the kernel its arguments.
func (k Clamp) With(a ClampArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.SourceOffset), 8: uint32(a.TargetOffset), 9: uint32(a.Limit)}, Bindings{a.WordsIn, a.WordsOut}}
}
func (Clamp) name() string { return "clamp" }

// CopyArgs are the parameters and buffers of copy.wgsl.
type CopyArgs struct {
	Count        int
	SourceOffset int
	TargetOffset int
	WordsIn      Buffer
	WordsOut     Buffer
}

// With gives the kernel its arguments.
func (k Copy) With(a CopyArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Count), 8: uint32(a.SourceOffset), 9: uint32(a.TargetOffset)}, Bindings{a.WordsIn, a.WordsOut}}
}
func (Copy) name() string { return "copy" }

// CopyHalvesArgs are the parameters and buffers of copy_halves.wgsl.
type CopyHalvesArgs struct {
	Count        int // this and the offsets are in half words
	SourceOffset int
	TargetOffset int
	WordsIn      Buffer
	WordsOut     Buffer
}

// With gives the kernel its arguments.
func (k CopyHalves) With(a CopyHalvesArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Count), 8: uint32(a.SourceOffset), 9: uint32(a.TargetOffset)}, Bindings{a.WordsIn, a.WordsOut}}
}
func (CopyHalves) name() string { return "copy_halves" }

// FillArgs are the parameters and buffers of fill.wgsl.
type FillArgs struct {
	Count   int
	Offset  int
	First   int
	Step    int
	Threads int // in the dispatch
	Words   Buffer
}

// With gives the kernel its arguments.
func (k Fill) With(a FillArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Count), 8: uint32(a.Offset), 9: uint32(a.First), 10: uint32(a.Step), 11: uint32(a.Threads)}, Bindings{a.Words}}
}
func (Fill) name() string { return "fill" }

// FinishArgs are the parameters and buffers of finish.wgsl.
type FinishArgs struct {
	KeepKeys    bool // not where a permutation has no more use for them
	HomeKeys    Buffer
	SpareKeys   Buffer
	HomeValues  Buffer
	SpareValues Buffer
	FinishTiles Buffer
}

// With gives the kernel its arguments.
func (k Finish) With(a FinishArgs) Launch {
	return Launch{k, device.Params{7: flagWord(a.KeepKeys)}, Bindings{a.HomeKeys, a.SpareKeys, a.HomeValues, a.SpareValues, a.FinishTiles}}
}
func (Finish) name() string { return "finish" }

// GatherArgs are the parameters and buffers of gather.wgsl.
type GatherArgs struct {
	CountParams
	Indexed     bool // in the order that indices give, and not as they lie
	Indices     Buffer
	ChunksIn    Buffer
	ChunksOut   Buffer
	CountBuffer Buffer
}

// With gives the kernel its arguments.
func (k Gather) With(a GatherArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Capacity), 8: flagWord(a.CountOnDevice), 9: flagWord(a.Indexed)}, Bindings{a.Indices, a.ChunksIn, a.ChunksOut, a.CountBuffer}}
}
func (Gather) name() string { return "gather" }

// HistogramArgs are the parameters and buffers of histogram.wgsl.
type HistogramArgs struct {
	RadixParams
	CountParams
	Rounds      int  // batches that each thread reads
	CopyKeys    bool // whether to leave a copy in keys_out
	KeysIn      Buffer
	KeysOut     Buffer
	Counters    Buffer
	CountBuffer Buffer
	Splitters   Buffer
}

// With gives the kernel its arguments.
func (k Histogram) With(a HistogramArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.LowBit), 8: uint32(a.Digits), 9: uint32(a.SplitterCount), 10: uint32(a.Capacity), 11: flagWord(a.CountOnDevice), 12: uint32(a.Rounds), 13: flagWord(a.CopyKeys)}, Bindings{a.KeysIn, a.KeysOut, a.Counters, a.CountBuffer, a.Splitters}}
}
func (Histogram) name() string { return "histogram" }

// LongLimbsArgs are the parameters and buffers of long_limbs.wgsl.
type LongLimbsArgs struct {
	CountParams
	KeyWords    int
	Word        int  // the limb's lower one
	Numbers     bool // to start the indices, and not to follow them
	KeysIn      Buffer
	Indices     Buffer
	Limbs       Buffer
	CountBuffer Buffer
}

// With gives the kernel its arguments.
func (k LongLimbs) With(a LongLimbsArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Capacity), 8: flagWord(a.CountOnDevice), 9: uint32(a.KeyWords), 10: uint32(a.Word), 11: flagWord(a.Numbers)}, Bindings{a.KeysIn, a.Indices, a.Limbs, a.CountBuffer}}
}
func (LongLimbs) name() string { return "long_limbs" }

// LongTiesArgs are the parameters and buffers of long_ties.wgsl.
type LongTiesArgs struct {
	CountParams
	KeyWords    int
	KeysIn      Buffer
	Limbs       Buffer
	IndicesIn   Buffer
	IndicesOut  Buffer
	Unfinished  Buffer // one word, cleared: how many keys to sort again
	CountBuffer Buffer
}

// With gives the kernel its arguments.
func (k LongTies) With(a LongTiesArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Capacity), 8: flagWord(a.CountOnDevice), 9: uint32(a.KeyWords)}, Bindings{a.KeysIn, a.Limbs, a.IndicesIn, a.IndicesOut, a.Unfinished, a.CountBuffer}}
}
func (LongTies) name() string { return "long_ties" }

// MergePassArgs are the parameters and buffers of merge_pass.wgsl.
type MergePassArgs struct {
	SortParams
	PassParams
	KeysIn      Buffer
	ValuesIn    Buffer
	CountIn     Buffer
	Descriptors Buffer
	KeysOut     Buffer
	ValuesOut   Buffer
	SplitsIn    Buffer
}

// With gives the kernel its arguments.
func (k MergePass) With(a MergePassArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.KeyWords), 11: flagWord(a.KeepKeys), 12: flagWord(a.AxisPositions), 13: uint32(a.LastRun), 14: uint32(a.PassesAfter)}, Bindings{a.KeysIn, a.ValuesIn, a.CountIn, a.Descriptors, a.KeysOut, a.ValuesOut, a.SplitsIn}}
}
func (MergePass) name() string { return "merge_pass" }

// MergeScheduleArgs are the parameters and buffers of merge_schedule.wgsl.
type MergeScheduleArgs struct {
	IndirectParams
	Slices       int
	TileKeys     int
	PassKeys     int // in the tile of a pass
	Passes       int
	Tallies      Buffer // and then the length of the last merge's runs
	IndirectArgs Buffer
}

// With gives the kernel its arguments.
func (k MergeSchedule) With(a MergeScheduleArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.DispatchLimit), 8: uint32(a.DispatchParts), 9: uint32(a.Slices), 10: uint32(a.TileKeys), 11: uint32(a.PassKeys), 12: uint32(a.Passes)}, Bindings{a.Tallies, a.IndirectArgs}}
}
func (MergeSchedule) name() string { return "merge_schedule" }

// MergeSettleArgs are the parameters and buffers of merge_settle.wgsl.
type MergeSettleArgs struct {
	SortParams
	PassParams
	Tiles       int
	CountIn     Buffer
	Descriptors Buffer
	KeysIn      Buffer
	ValuesIn    Buffer
	SplitsIn    Buffer
	SplitsOut   Buffer
}

// With gives the kernel its arguments.
func (k MergeSettle) With(a MergeSettleArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.KeyWords), 11: flagWord(a.KeepKeys), 12: flagWord(a.AxisPositions), 13: uint32(a.LastRun), 14: uint32(a.PassesAfter), 15: uint32(a.Tiles)}, Bindings{a.CountIn, a.Descriptors, a.KeysIn, a.ValuesIn, a.SplitsIn, a.SplitsOut}}
}
func (MergeSettle) name() string { return "merge_settle" }

// MergeSplitsArgs are the parameters and buffers of merge_splits.wgsl.
type MergeSplitsArgs struct {
	SortParams
	PassParams
	KeysIn      Buffer
	ValuesIn    Buffer
	CountIn     Buffer
	Descriptors Buffer
	SplitsOut   Buffer
}

// With gives the kernel its arguments.
func (k MergeSplits) With(a MergeSplitsArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.KeyWords), 11: flagWord(a.KeepKeys), 12: flagWord(a.AxisPositions), 13: uint32(a.LastRun), 14: uint32(a.PassesAfter)}, Bindings{a.KeysIn, a.ValuesIn, a.CountIn, a.Descriptors, a.SplitsOut}}
}
func (MergeSplits) name() string { return "merge_splits" }

// MergeTileArgs are the parameters and buffers of merge_tile.wgsl.
type MergeTileArgs struct {
	SortParams
	TileParams
	CountIn   Buffer
	KeysIn    Buffer
	ValuesIn  Buffer
	KeysOut   Buffer
	ValuesOut Buffer
	Tiles     Buffer
	Pieces    Buffer
}

// With gives the kernel its arguments.
func (k MergeTile) With(a MergeTileArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.KeyWords), 11: flagWord(a.KeepKeys), 12: flagWord(a.AxisPositions), 13: uint32(a.SlicesPerTile), 14: flagWord(a.InPlace), 15: uint32(a.MergeSize)}, Bindings{a.CountIn, a.KeysIn, a.ValuesIn, a.KeysOut, a.ValuesOut, a.Tiles, a.Pieces}}
}
func (MergeTile) name() string { return "merge_tile" }

// NarrowHalvesArgs are the parameters and buffers of narrow_halves.wgsl.
type NarrowHalvesArgs struct {
	CountParams
	KeysIn      Buffer
	KeysOut     Buffer
	CountBuffer Buffer
}

// With gives the kernel its arguments.
func (k NarrowHalves) With(a NarrowHalvesArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Capacity), 8: flagWord(a.CountOnDevice)}, Bindings{a.KeysIn, a.KeysOut, a.CountBuffer}}
}
func (NarrowHalves) name() string { return "narrow_halves" }

// NumberArgs are the parameters and buffers of number.wgsl.
type NumberArgs struct {
	CountParams
	Indices     Buffer
	CountBuffer Buffer
}

// With gives the kernel its arguments.
func (k Number) With(a NumberArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Capacity), 8: flagWord(a.CountOnDevice)}, Bindings{a.Indices, a.CountBuffer}}
}
func (Number) name() string { return "number" }

// OneSweepArgs are the parameters and buffers of onesweep.wgsl.
type OneSweepArgs struct {
	RadixParams
	Slot       int
	TableWords int // of one status table
	KeysIn     Buffer
	KeysOut    Buffer
	ValuesIn   Buffer
	ValuesOut  Buffer
	Counters   Buffer
	Schedule   Buffer
	Splitters  Buffer
}

// With gives the kernel its arguments.
func (k OneSweep) With(a OneSweepArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.LowBit), 8: uint32(a.Digits), 9: uint32(a.SplitterCount), 10: uint32(a.Slot), 11: uint32(a.TableWords)}, Bindings{a.KeysIn, a.KeysOut, a.ValuesIn, a.ValuesOut, a.Counters, a.Schedule, a.Splitters}}
}
func (OneSweep) name() string { return "onesweep" }

// PartitionCountArgs are the parameters and buffers of partition_count.wgsl.
type PartitionCountArgs struct {
	PartitionParams
	Keys       Buffer
	Owners     Buffer
	Segments   Buffer
	Splitters  Buffer
	Oracle     Buffer
	TileCounts Buffer // the second half's above the first's
	BandCounts Buffer
	Tiles      Buffer
}

// With gives the kernel its arguments.
func (k PartitionCount) With(a PartitionCountArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.TileKeys), 8: uint32(a.BandTiles), 9: uint32(a.FinishKeys), 10: uint32(a.RowWords), 11: uint32(a.FirstBandOwner)}, Bindings{a.Keys, a.Owners, a.Segments, a.Splitters, a.Oracle, a.TileCounts, a.BandCounts, a.Tiles}}
}
func (PartitionCount) name() string { return "partition_count" }

// PartitionLeftoversArgs are the parameters and buffers of partition_leftovers.wgsl.
type PartitionLeftoversArgs struct {
	IndirectParams
	Workgroups   int
	InSpare      bool
	Totals       Buffer
	Segments     Buffer
	HomeKeys     Buffer
	SpareKeys    Buffer
	HomeValues   Buffer
	SpareValues  Buffer
	IndirectArgs Buffer
}

// With gives the kernel its arguments.
func (k PartitionLeftovers) With(a PartitionLeftoversArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.DispatchLimit), 8: uint32(a.DispatchParts), 9: uint32(a.Workgroups), 10: flagWord(a.InSpare)}, Bindings{a.Totals, a.Segments, a.HomeKeys, a.SpareKeys, a.HomeValues, a.SpareValues, a.IndirectArgs}}
}
func (PartitionLeftovers) name() string { return "partition_leftovers" }

// PartitionOffsetsArgs are the parameters and buffers of partition_offsets.wgsl.
type PartitionOffsetsArgs struct {
	PartitionParams
	NextRowWords      int
	ToSpare           bool // where this level's scatter leaves the keys
	IsolateLookalikes bool // whether zero and the NaNs must stay out of the finish's sorts
	Owners            Buffer
	Segments          Buffer
	Splitters         Buffer
	BandCounts        Buffer
	TileCounts        Buffer
	FinishTiles       Buffer
	NextTotals        Buffer
	NextSegments      Buffer
}

// With gives the kernel its arguments.
func (k PartitionOffsets) With(a PartitionOffsetsArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.TileKeys), 8: uint32(a.BandTiles), 9: uint32(a.FinishKeys), 10: uint32(a.RowWords), 11: uint32(a.FirstBandOwner), 12: uint32(a.NextRowWords), 13: flagWord(a.ToSpare), 14: flagWord(a.IsolateLookalikes)}, Bindings{a.Owners, a.Segments, a.Splitters, a.BandCounts, a.TileCounts, a.FinishTiles, a.NextTotals, a.NextSegments}}
}
func (PartitionOffsets) name() string { return "partition_offsets" }

// PartitionRootArgs are the parameters and buffers of partition_root.wgsl.
type PartitionRootArgs struct {
	CountParams
	PartitionParams
	NextRowWords int
	BandCounts   Buffer
	CountBuffer  Buffer
	NextTotals   Buffer
	NextSegments Buffer
}

// With gives the kernel its arguments.
func (k PartitionRoot) With(a PartitionRootArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Capacity), 8: flagWord(a.CountOnDevice), 9: uint32(a.TileKeys), 10: uint32(a.BandTiles), 11: uint32(a.FinishKeys), 12: uint32(a.RowWords), 13: uint32(a.FirstBandOwner), 14: uint32(a.NextRowWords)}, Bindings{a.BandCounts, a.CountBuffer, a.NextTotals, a.NextSegments}}
}
func (PartitionRoot) name() string { return "partition_root" }

// PartitionSampleArgs are the parameters and buffers of partition_sample.wgsl.
type PartitionSampleArgs struct {
	PartitionParams
	IndirectParams
	Workgroups        int
	Seed              int
	IsolateLookalikes bool // whether zero and the NaNs must have buckets to themselves
	Keys              Buffer
	Totals            Buffer
	Segments          Buffer
	NextTotals        Buffer
	Splitters         Buffer
	Owners            Buffer // the segment of each tile, and of each band
	BandCounts        Buffer
	IndirectArgs      Buffer
}

// With gives the kernel its arguments.
func (k PartitionSample) With(a PartitionSampleArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.TileKeys), 8: uint32(a.BandTiles), 9: uint32(a.FinishKeys), 10: uint32(a.RowWords), 11: uint32(a.FirstBandOwner), 12: uint32(a.DispatchLimit), 13: uint32(a.DispatchParts), 14: uint32(a.Workgroups), 15: uint32(a.Seed), 16: flagWord(a.IsolateLookalikes)}, Bindings{a.Keys, a.Totals, a.Segments, a.NextTotals, a.Splitters, a.Owners, a.BandCounts, a.IndirectArgs}}
}
func (PartitionSample) name() string { return "partition_sample" }

// PartitionScatterArgs are the parameters and buffers of partition_scatter.wgsl.
type PartitionScatterArgs struct {
	RowWords        int
	Interchangeable bool // whether only their bits tell the keys apart
	KeysOut         Buffer
	KeysIn          Buffer
	ValuesIn        Buffer
	ValuesOut       Buffer
	Tiles           Buffer
	Oracle          Buffer
	TileCounts      Buffer // by now, where the halves meet in each bucket
	BandCounts      Buffer
}

// With gives the kernel its arguments.
func (k PartitionScatter) With(a PartitionScatterArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.RowWords), 8: flagWord(a.Interchangeable)}, Bindings{a.KeysOut, a.KeysIn, a.ValuesIn, a.ValuesOut, a.Tiles, a.Oracle, a.TileCounts, a.BandCounts}}
}
func (PartitionScatter) name() string { return "partition_scatter" }

// ScheduleArgs are the parameters and buffers of schedule.wgsl.
type ScheduleArgs struct {
	CountParams
	IndirectParams
	Digits       int
	FirstSlot    int // 0 if the input is in the home buffers, and 1 if in the spare ones
	TileKeys     int
	Workgroups   int  // the most that a pass has, unless it only copies
	WholeKeys    bool // whether the keys are all that moves, and all their bits are compared
	Counters     Buffer
	Schedule     Buffer
	CountBuffer  Buffer
	IndirectArgs Buffer
}

// With gives the kernel its arguments.
func (k Schedule) With(a ScheduleArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Capacity), 8: flagWord(a.CountOnDevice), 9: uint32(a.DispatchLimit), 10: uint32(a.DispatchParts), 11: uint32(a.Digits), 12: uint32(a.FirstSlot), 13: uint32(a.TileKeys), 14: uint32(a.Workgroups), 15: flagWord(a.WholeKeys)}, Bindings{a.Counters, a.Schedule, a.CountBuffer, a.IndirectArgs}}
}
func (Schedule) name() string { return "schedule" }

// TopCandidatesArgs are the parameters and buffers of top_candidates.wgsl.
type TopCandidatesArgs struct {
	TopParams
	Minima     Buffer // sorted in each slice
	Candidates Buffer
	Deals      Buffer
}

// With gives the kernel its arguments.
func (k TopCandidates) With(a TopCandidatesArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.K), 11: uint32(a.Groups), 12: uint32(a.GroupSize), 13: uint32(a.Hand)}, Bindings{a.Minima, a.Candidates, a.Deals}}
}
func (TopCandidates) name() string { return "top_candidates" }

// TopDealArgs are the parameters and buffers of top_deal.wgsl.
type TopDealArgs struct {
	CountParams
	K               int
	GroupSize       int
	CountBuffer     Buffer
	Deals           Buffer
	MinimaCount     Buffer
	CandidatesCount Buffer
}

// With gives the kernel its arguments.
func (k TopDeal) With(a TopDealArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Capacity), 8: flagWord(a.CountOnDevice), 9: uint32(a.K), 10: uint32(a.GroupSize)}, Bindings{a.CountBuffer, a.Deals, a.MinimaCount, a.CandidatesCount}}
}
func (TopDeal) name() string { return "top_deal" }

// TopHalfMinimaArgs are the parameters and buffers of top_half_minima.wgsl.
type TopHalfMinimaArgs struct {
	TopParams
	KeysIn Buffer
	Minima Buffer
}

// With gives the kernel its arguments.
func (k TopHalfMinima) With(a TopHalfMinimaArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.K), 11: uint32(a.Groups), 12: uint32(a.GroupSize), 13: uint32(a.Hand)}, Bindings{a.KeysIn, a.Minima}}
}
func (TopHalfMinima) name() string { return "top_half_minima" }

// TopMinimaArgs are the parameters and buffers of top_minima.wgsl.
type TopMinimaArgs struct {
	TopParams
	KeyWords int
	KeysIn   Buffer
	ValuesIn Buffer
	Minima   Buffer
	Deals    Buffer
}

// With gives the kernel its arguments.
func (k TopMinima) With(a TopMinimaArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.K), 11: uint32(a.Groups), 12: uint32(a.GroupSize), 13: uint32(a.Hand), 14: uint32(a.KeyWords)}, Bindings{a.KeysIn, a.ValuesIn, a.Minima, a.Deals}}
}
func (TopMinima) name() string { return "top_minima" }

// TopResultsArgs are the parameters and buffers of top_results.wgsl.
type TopResultsArgs struct {
	TopParams
	SortedLength int
	SortedStride int
	KeyWords     int
	Sorted       Buffer
	Results      Buffer
	KeysIn       Buffer
	KeysOut      Buffer
	Deals        Buffer
}

// With gives the kernel its arguments.
func (k TopResults) With(a TopResultsArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.K), 11: uint32(a.Groups), 12: uint32(a.GroupSize), 13: uint32(a.Hand), 14: uint32(a.SortedLength), 15: uint32(a.SortedStride), 16: uint32(a.KeyWords)}, Bindings{a.Sorted, a.Results, a.KeysIn, a.KeysOut, a.Deals}}
}
func (TopResults) name() string { return "top_results" }

// TopSurvivorsArgs are the parameters and buffers of top_survivors.wgsl.
type TopSurvivorsArgs struct {
	TopParams
	Room       int // in each slice's list
	Workgroups int // for each slice
	KeyWords   int
	KeysIn     Buffer
	ValuesIn   Buffer
	Minima     Buffer // sorted in each slice
	Survivors  Buffer
	Tallies    Buffer // of each slice's survivors; cleared
}

// With gives the kernel its arguments.
func (k TopSurvivors) With(a TopSurvivorsArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.K), 11: uint32(a.Groups), 12: uint32(a.GroupSize), 13: uint32(a.Hand), 14: uint32(a.Room), 15: uint32(a.Workgroups), 16: uint32(a.KeyWords)}, Bindings{a.KeysIn, a.ValuesIn, a.Minima, a.Survivors, a.Tallies}}
}
func (TopSurvivors) name() string { return "top_survivors" }

// WidenHalvesArgs are the parameters and buffers of widen_halves.wgsl.
type WidenHalvesArgs struct {
	CountParams
	Spread      bool // whether each already has the low half of a word
	KeysIn      Buffer
	KeysOut     Buffer
	CountBuffer Buffer
}

// With gives the kernel its arguments.
func (k WidenHalves) With(a WidenHalvesArgs) Launch {
	return Launch{k, device.Params{7: uint32(a.Capacity), 8: flagWord(a.CountOnDevice), 9: flagWord(a.Spread)}, Bindings{a.KeysIn, a.KeysOut, a.CountBuffer}}
}
func (WidenHalves) name() string { return "widen_halves" }
