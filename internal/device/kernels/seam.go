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
	Radix                  = 256
	Slots                  = 10 // a pass for each digit, starting and ending on either side
	CutsDispatch           = 10
	FinishDispatch         = 11
	IndirectDispatches     = 12
	TalliesWords           = 2848
	ScheduleWords          = 2097
	ScheduleBucketStartsAt = 49
	CutWords               = 5
	Always                 = 0
	UnfinishedAtHome       = 1
	UnfinishedInSpare      = 2
	AllFromHome            = 0
	AllFromSpare           = 1
	Leading                = 2
	Remaining              = 3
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

// CutRow is a Cut of radix_state.wgsl.
type CutRow struct {
	Position   int
	BeforeLow  int
	BeforeHigh int
	AfterLow   int
	AfterHigh  int
}

// Append adds the row to a table.
func (r CutRow) Append(table []uint32) []uint32 {
	return append(table, uint32(r.Position), uint32(r.BeforeLow), uint32(r.BeforeHigh), uint32(r.AfterLow), uint32(r.AfterHigh))
}

// PassParams are the parameters of pass_params.wgsl.
type PassParams struct {
	LastRun     int // the length of the runs that the last pass joins, unless a table gives it
	PassesAfter int
}

// TopParams are the parameters of top_params.wgsl.
type TopParams struct {
	Length    int // of each slice of keys
	Stride    int
	Slices    int
	K         int
	Groups    int // in each slice
	GroupSize int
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
func (k BitonicStep) With(a BitonicStepArgs) Call {
	return Call{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.KeyWords), 11: flagWord(a.KeepKeys), 12: flagWord(a.AxisPositions), 13: uint32(a.LastRun), 14: uint32(a.Distance)}, Bindings{a.KeysIn, a.ValuesIn, a.CountIn, a.Descriptors}}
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
func (k BitonicTile) With(a BitonicTileArgs) Call {
	return Call{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.KeyWords), 11: flagWord(a.KeepKeys), 12: flagWord(a.AxisPositions), 13: uint32(a.SlicesPerTile), 14: flagWord(a.InPlace), 15: uint32(a.MergeSize)}, Bindings{a.CountIn, a.KeysIn, a.ValuesIn, a.KeysOut, a.ValuesOut, a.Tiles, a.Pieces}}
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
}

// With gives the kernel its arguments.
func (k BucketOffsets) With(a BucketOffsetsArgs) Call {
	return Call{k, device.Params{7: uint32(a.LowBit), 8: uint32(a.Digits), 9: uint32(a.SplitterCount), 10: uint32(a.Count), 11: uint32(a.Buckets)}, Bindings{a.Splitters, a.Keys, a.Offsets}}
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
func (k Clamp) With(a ClampArgs) Call {
	return Call{k, device.Params{7: uint32(a.SourceOffset), 8: uint32(a.TargetOffset), 9: uint32(a.Limit)}, Bindings{a.WordsIn, a.WordsOut}}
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
func (k Copy) With(a CopyArgs) Call {
	return Call{k, device.Params{7: uint32(a.Count), 8: uint32(a.SourceOffset), 9: uint32(a.TargetOffset)}, Bindings{a.WordsIn, a.WordsOut}}
}
func (Copy) name() string { return "copy" }

// CutsArgs are the parameters and buffers of cuts.wgsl.
type CutsArgs struct {
	RadixParams
	FinishKeys int
	Splitters  Buffer
	HomeKeys   Buffer
	SpareKeys  Buffer
	Tallies    Buffer
	Schedule   Buffer
	Cuts       Buffer
}

// With gives the kernel its arguments.
func (k Cuts) With(a CutsArgs) Call {
	return Call{k, device.Params{7: uint32(a.LowBit), 8: uint32(a.Digits), 9: uint32(a.SplitterCount), 10: uint32(a.FinishKeys)}, Bindings{a.Splitters, a.HomeKeys, a.SpareKeys, a.Tallies, a.Schedule, a.Cuts}}
}
func (Cuts) name() string { return "cuts" }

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
func (k Fill) With(a FillArgs) Call {
	return Call{k, device.Params{7: uint32(a.Count), 8: uint32(a.Offset), 9: uint32(a.First), 10: uint32(a.Step), 11: uint32(a.Threads)}, Bindings{a.Words}}
}
func (Fill) name() string { return "fill" }

// FinishArgs are the parameters and buffers of finish.wgsl.
type FinishArgs struct {
	RadixParams
	Ticket         int // which of Tallies.tickets this step draws from
	CrowdingBudget int // see Tallies.crowding
	Splitters      Buffer
	HomeKeys       Buffer
	SpareKeys      Buffer
	HomeValues     Buffer
	SpareValues    Buffer
	Tallies        Buffer
	Schedule       Buffer
	Cuts           Buffer
}

// With gives the kernel its arguments.
func (k Finish) With(a FinishArgs) Call {
	return Call{k, device.Params{7: uint32(a.LowBit), 8: uint32(a.Digits), 9: uint32(a.SplitterCount), 10: uint32(a.Ticket), 11: uint32(a.CrowdingBudget)}, Bindings{a.Splitters, a.HomeKeys, a.SpareKeys, a.HomeValues, a.SpareValues, a.Tallies, a.Schedule, a.Cuts}}
}
func (Finish) name() string { return "finish" }

// GatherArgs are the parameters and buffers of gather.wgsl.
type GatherArgs struct {
	Count       int
	Indices     Buffer
	ElementsIn  Buffer
	ElementsOut Buffer
}

// With gives the kernel its arguments.
func (k Gather) With(a GatherArgs) Call {
	return Call{k, device.Params{7: uint32(a.Count)}, Bindings{a.Indices, a.ElementsIn, a.ElementsOut}}
}
func (Gather) name() string { return "gather" }

// HistogramArgs are the parameters and buffers of histogram.wgsl.
type HistogramArgs struct {
	RadixParams
	Capacity      int
	CountOnDevice bool
	Rounds        int  // batches of KEYS_PER_THREAD that each thread reads
	CopyKeys      bool // whether to leave a copy in keys_out
	Occasion      int
	CountBuffer   Buffer
	Splitters     Buffer
	KeysIn        Buffer
	KeysOut       Buffer
	Tallies       Buffer
	Schedule      Buffer
}

// With gives the kernel its arguments.
func (k Histogram) With(a HistogramArgs) Call {
	return Call{k, device.Params{7: uint32(a.LowBit), 8: uint32(a.Digits), 9: uint32(a.SplitterCount), 10: uint32(a.Capacity), 11: flagWord(a.CountOnDevice), 12: uint32(a.Rounds), 13: flagWord(a.CopyKeys), 14: uint32(a.Occasion)}, Bindings{a.CountBuffer, a.Splitters, a.KeysIn, a.KeysOut, a.Tallies, a.Schedule}}
}
func (Histogram) name() string { return "histogram" }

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
func (k MergePass) With(a MergePassArgs) Call {
	return Call{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.KeyWords), 11: flagWord(a.KeepKeys), 12: flagWord(a.AxisPositions), 13: uint32(a.LastRun), 14: uint32(a.PassesAfter)}, Bindings{a.KeysIn, a.ValuesIn, a.CountIn, a.Descriptors, a.KeysOut, a.ValuesOut, a.SplitsIn}}
}
func (MergePass) name() string { return "merge_pass" }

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
func (k MergeSplits) With(a MergeSplitsArgs) Call {
	return Call{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.KeyWords), 11: flagWord(a.KeepKeys), 12: flagWord(a.AxisPositions), 13: uint32(a.LastRun), 14: uint32(a.PassesAfter)}, Bindings{a.KeysIn, a.ValuesIn, a.CountIn, a.Descriptors, a.SplitsOut}}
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
func (k MergeTile) With(a MergeTileArgs) Call {
	return Call{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.KeyWords), 11: flagWord(a.KeepKeys), 12: flagWord(a.AxisPositions), 13: uint32(a.SlicesPerTile), 14: flagWord(a.InPlace), 15: uint32(a.MergeSize)}, Bindings{a.CountIn, a.KeysIn, a.ValuesIn, a.KeysOut, a.ValuesOut, a.Tiles, a.Pieces}}
}
func (MergeTile) name() string { return "merge_tile" }

// OneSweepArgs are the parameters and buffers of onesweep.wgsl.
type OneSweepArgs struct {
	RadixParams
	Slot       int
	Ticket     int // which of Tallies.tickets this step draws from
	TableWords int // of one status table
	Workgroups int // the most that the step has
	Splitters  Buffer
	KeysIn     Buffer
	KeysOut    Buffer
	ValuesIn   Buffer
	ValuesOut  Buffer
	Tallies    Buffer
	Schedule   Buffer
}

// With gives the kernel its arguments.
func (k OneSweep) With(a OneSweepArgs) Call {
	return Call{k, device.Params{7: uint32(a.LowBit), 8: uint32(a.Digits), 9: uint32(a.SplitterCount), 10: uint32(a.Slot), 11: uint32(a.Ticket), 12: uint32(a.TableWords), 13: uint32(a.Workgroups)}, Bindings{a.Splitters, a.KeysIn, a.KeysOut, a.ValuesIn, a.ValuesOut, a.Tallies, a.Schedule}}
}
func (OneSweep) name() string { return "onesweep" }

// ScheduleArgs are the parameters and buffers of schedule.wgsl.
type ScheduleArgs struct {
	RadixParams
	Capacity      int
	CountOnDevice bool
	Stage         int
	TileKeys      int
	FinishKeys    int // the most that a finishing tile holds
	Workgroups    int // the most that a pass or the finish has
	DispatchLimit int
	DispatchParts int  // into how many dispatches the host split each indirect step
	WholeKeys     bool // whether the keys are all that moves, and all their bits are compared
	RankDigits    int  // as digits, but of the rank even where these are by value
	EvenPasses    bool // whether LEADING must leave the data at home
	CountBuffer   Buffer
	Splitters     Buffer
	IndirectArgs  Buffer
	Tallies       Buffer
	Schedule      Buffer
}

// With gives the kernel its arguments.
func (k Schedule) With(a ScheduleArgs) Call {
	return Call{k, device.Params{7: uint32(a.LowBit), 8: uint32(a.Digits), 9: uint32(a.SplitterCount), 10: uint32(a.Capacity), 11: flagWord(a.CountOnDevice), 12: uint32(a.Stage), 13: uint32(a.TileKeys), 14: uint32(a.FinishKeys), 15: uint32(a.Workgroups), 16: uint32(a.DispatchLimit), 17: uint32(a.DispatchParts), 18: flagWord(a.WholeKeys), 19: uint32(a.RankDigits), 20: flagWord(a.EvenPasses)}, Bindings{a.CountBuffer, a.Splitters, a.IndirectArgs, a.Tallies, a.Schedule}}
}
func (Schedule) name() string { return "schedule" }

// TopCandidatesArgs are the parameters and buffers of top_candidates.wgsl.
type TopCandidatesArgs struct {
	TopParams
	Minima     Buffer // sorted in each slice
	Candidates Buffer
}

// With gives the kernel its arguments.
func (k TopCandidates) With(a TopCandidatesArgs) Call {
	return Call{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.K), 11: uint32(a.Groups), 12: uint32(a.GroupSize)}, Bindings{a.Minima, a.Candidates}}
}
func (TopCandidates) name() string { return "top_candidates" }

// TopMinimaArgs are the parameters and buffers of top_minima.wgsl.
type TopMinimaArgs struct {
	TopParams
	KeysIn   Buffer
	ValuesIn Buffer
	Minima   Buffer
}

// With gives the kernel its arguments.
func (k TopMinima) With(a TopMinimaArgs) Call {
	return Call{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.K), 11: uint32(a.Groups), 12: uint32(a.GroupSize)}, Bindings{a.KeysIn, a.ValuesIn, a.Minima}}
}
func (TopMinima) name() string { return "top_minima" }

// TopResultsArgs are the parameters and buffers of top_results.wgsl.
type TopResultsArgs struct {
	TopParams
	SortedLength int
	SortedStride int
	Sorted       Buffer
	Results      Buffer
}

// With gives the kernel its arguments.
func (k TopResults) With(a TopResultsArgs) Call {
	return Call{k, device.Params{7: uint32(a.Length), 8: uint32(a.Stride), 9: uint32(a.Slices), 10: uint32(a.K), 11: uint32(a.Groups), 12: uint32(a.GroupSize), 13: uint32(a.SortedLength), 14: uint32(a.SortedStride)}, Bindings{a.Sorted, a.Results}}
}
func (TopResults) name() string { return "top_results" }
