package plan

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/layout"
)

// A slicing is a Layout as the comparison kernels see it.
type slicing struct {
	kind          kernels.Slicing
	count, stride int
	longest       int      // the length of every slice, unless they are Ragged
	segments      []int    // offsets, if they are
	lengths       BufferID // if they are Counted or Tallied, and then longest is only a bound
}

// denseSlices are count slices of one length, end to end.
func denseSlices(count, length int) slicing {
	return slicing{kind: kernels.Dense, count: count, stride: 1, longest: length}
}

// raggedSlices are the segments between those offsets.
func raggedSlices(offsets []int) slicing {
	s := slicing{kind: kernels.Ragged, count: len(offsets) - 1, stride: 1, segments: offsets}
	for _, length := range s.unsorted() {
		s.longest = max(s.longest, length)
	}
	return s
}

// slicing returns the slices of the shape's keys.
func (b *builder) slicing() slicing {
	l := b.shape.Layout
	s := denseSlices(l.Count(b.shape.N), cmp.Or(l.Length, b.shape.N))
	switch {
	case len(l.Segments) > 0:
		return raggedSlices(l.Segments)
	case l.Length > 0 && l.Stride > 1:
		s.kind, s.stride = kernels.Strided, l.Stride
	case b.shape.CountOnDevice:
		s.kind, s.lengths = kernels.Counted, b.count
	}
	return s
}

// unsorted yields the start and length of each segment of two keys or more.
func (s slicing) unsorted() iter.Seq2[int, int] {
	return func(yield func(start, length int) bool) {
		for i, end := range s.segments[1:] {
			if start := s.segments[i]; end-start > 1 && !yield(start, end-start) {
				return
			}
		}
	}
}

// doublings returns how often runs of one tile must be merged in pairs to span
// that length.
func doublings(length, tile int) int { return bits.Len(uint(max(length-1, 0) / tile)) }

// A tiling is the grid of a tile kernel; see tile.wgsl.
type tiling struct {
	groups        int
	slicesPerTile int
	tiles, pieces BufferID // tables, for Ragged slices
	arguments     Place    // if the device sizes the dispatch
}

// tiling covers with tiles the slices whose number of doublings is wanted.
func (b *builder) tiling(s slicing, block kernels.Block, wanted func(doublings int) bool) tiling {
	tile := block.Tile()
	if s.kind != kernels.Ragged {
		if !wanted(doublings(s.longest, tile)) {
			return tiling{}
		}
		perTile := max(block.Size/ceilDiv(s.longest, block.KeysPerThread), 1)
		if s.kind == kernels.Tallied {
			perTile = 1
		}
		return tiling{groups: ceilDiv(s.count, perTile) * ceilDiv(s.longest, tile), slicesPerTile: perTile}
	}
	packer := tilePacker{block: block}
	for start, length := range s.unsorted() {
		if !wanted(doublings(length, tile)) {
			continue
		}
		for offset := 0; offset < length; offset += tile {
			packer.add(start+offset, min(tile, length-offset))
		}
	}
	return packer.finish(b)
}

// A tilePacker fills tiles with pieces, in order, as far as keys and threads go.
// A tile also carries along what lies between its pieces. That can only be
// segments of one key, since a long segment's first piece fills a tile, whether
// it is packed here or not.
type tilePacker struct {
	block         kernels.Block
	tiles, pieces []uint32
	groups        int
	open          struct{ start, end, longest, pieces, threads int }
}

func (p *tilePacker) add(start, length int) {
	threads := ceilDiv(length, p.block.KeysPerThread)
	if p.open.threads+threads > p.block.Size || start+length-p.open.start > p.block.Tile() {
		p.closeTile()
	}
	if p.open.pieces == 0 {
		p.open.start = start
	}
	p.pieces = append(p.pieces, uint32(start-p.open.start)<<16|uint32(p.open.threads), uint32(length))
	p.open.end = start + length
	p.open.longest = max(p.open.longest, length)
	p.open.pieces++
	p.open.threads += threads
}

func (p *tilePacker) closeTile() {
	if p.open.pieces == 0 {
		return
	}
	firstPiece := len(p.pieces)/2 - p.open.pieces
	p.tiles = kernels.TileRow{
		Start: p.open.start, Count: p.open.end - p.open.start, Longest: p.open.longest, FirstPiece: firstPiece, Pieces: p.open.pieces,
	}.Append(p.tiles)
	p.groups++
	p.open.longest, p.open.pieces, p.open.threads = 0, 0, 0
}

func (p *tilePacker) finish(b *builder) tiling {
	p.closeTile()
	return tiling{groups: p.groups, tiles: b.table(p.tiles), pieces: b.table(p.pieces)}
}

// A passGrid is the grid of the kernels that work across tiles; see tile_descriptor.wgsl.
type passGrid struct {
	groups []int    // groups[i] cover the slices that need more than i doublings
	table  BufferID // for Ragged slices
}

// describeTiles cuts the slices that are longer than tile into parts of that length.
func (b *builder) describeTiles(s slicing, tile, length int) passGrid {
	groups := make([]int, doublings(s.longest, tile))
	if s.kind != kernels.Ragged {
		for i := range groups {
			groups[i] = s.count * ceilDiv(s.longest, length)
		}
		return passGrid{groups: groups}
	}
	// With the longest first, the slices that take part in a step lead the table.
	var long []layout.Slice
	for start, length := range s.unsorted() {
		if length > tile {
			long = append(long, layout.Slice{Start: start, Len: length})
		}
	}
	slices.SortStableFunc(long, func(a, b layout.Slice) int { return cmp.Compare(b.Len, a.Len) })
	var table []uint32
	for _, slice := range long {
		needed := doublings(slice.Len, tile)
		for offset := 0; offset < slice.Len; offset += length {
			table = kernels.TileDescriptorRow{Start: slice.Start, Length: slice.Len, Offset: offset, LastRun: tile << (needed - 1)}.Append(table)
		}
		for i := range needed {
			groups[i] += ceilDiv(slice.Len, length)
		}
	}
	return passGrid{groups, b.table(table)}
}
