package kernels

import "math/bits"

// Elements says what a comparison sort reads, compares and moves.
type Elements struct {
	Key KeyFormat
	// Comparator, if not zero, stands in for Key. Its elements either have no values,
	// or are Indirect.
	Comparator Comparator
	// LongKeys have more than Key's two words, and need Indirect.
	LongKeys bool
	Reading  Reading
	// PartialKeys have bits that are not compared, but must be kept.
	PartialKeys bool
	ValueWords  int
	// Indices are values that number the keys, and so can break their ties.
	Indices bool
	// Indirect keys are read through Indices, and never move.
	Indirect bool
	// Numbered Indices are not read: each is the address of its key.
	Numbered bool
}

// tagged reports whether an item needs its key's address beside its ordered bits.
func (e Elements) tagged() bool { return e.ValueWords > 0 || e.PartialKeys }

// ByComparator reports whether a user's function orders the elements.
func (e Elements) ByComparator() bool { return e.Comparator.words > 0 }

// KeyWords returns the words of a key that an item holds.
func (e Elements) KeyWords() int { return e.Key.Words + e.Comparator.words }

// ItemWords returns the workgroup memory that one element takes, in words.
func (e Elements) ItemWords() int {
	if e.tagged() {
		return e.KeyWords() + 1
	}
	return e.KeyWords()
}

// define serves item.wgsl and staging.wgsl. A kernel that rewrites may store
// its output over its input.
func (e Elements) define(d *defines, rewrites bool) {
	if !e.ByComparator() {
		e.Key.define(d)
		d.wordsAlias("Item", e.ItemWords())
	}
	d.wordsAlias("Value", e.ValueWords)
	switch {
	case e.ByComparator():
		e.Comparator.define(d)
	case e.LongKeys:
		d.wordsAlias("StoredKey", 1)
	default:
		d.wordsAlias("StoredKey", e.Key.Words)
	}
	d.flag("COMPARATOR", e.ByComparator())
	e.Reading.define(d)
	d.flag("LONG_KEYS", e.LongKeys)
	d.flag("TAGGED", e.tagged())
	d.flag("PARTIAL_KEYS", e.PartialKeys)
	d.flag("FLOAT_CODES", e.Key.Float && !e.Indirect)
	d.flag("ONE_WORD_ITEMS", e.ItemWords() == 1)
	d.flag("THREE_WORD_ITEMS", e.ItemWords() == 3)
	d.flag("VALUES", e.ValueWords > 0)
	d.flag("READS_VALUES", e.ValueWords > 0 && !e.Numbered)
	d.flag("TAGS_ARE_VALUES", e.Indices)
	d.flag("READS_INDICES", e.Indices && !e.Numbered)
	d.flag("INDIRECT", e.Indirect && !e.Numbered)
	d.flag("MOVES_KEYS", !e.Indirect)
	d.flag("DECODES_KEYS", !e.Indirect && !e.PartialKeys)
	d.flag("REWRITES", rewrites)
	d.flag("REWRITES_VALUES", rewrites && e.ValueWords > 0)
	d.flag("REWRITES_KEYS", rewrites && !e.Indirect)
}

// Slicing says how a kernel finds the slices that it sorts.
type Slicing uint8

// The kinds of Slicing.
const (
	Dense   Slicing = iota // of one length, end to end
	Strided                // of one length, interleaved
	Ragged                 // listed in tables
	Counted                // one, whose length is in a buffer
	Tallied                // evenly spaced, each with its length in a buffer
)

func (s Slicing) define(d *defines) {
	d.flag("STRIDED", s == Strided)
	d.flag("RAGGED", s == Ragged)
	d.flag("COUNTED", s == Counted)
	d.flag("TALLIED", s == Tallied)
}

// A Block is the shape of a workgroup that holds a tile of items.
type Block struct {
	Size          int // invocations
	KeysPerThread int
}

// MaxTile bounds a tile, whose positions kernels keep in 16 bits.
const MaxTile = 1 << 16

// Tile returns how many items the workgroup holds.
func (b Block) Tile() int { return b.Size * b.KeysPerThread }

// Sort is what every kernel of a comparison sort is generated for.
type Sort struct {
	Elements Elements
	Slicing  Slicing
	Block    Block
}

func (s Sort) define(d *defines, threads int, rewrites bool) {
	d.workgroup(threads)
	s.Elements.define(d, rewrites)
	s.Slicing.define(d)
	d.constant("KEYS_PER_THREAD", s.Block.KeysPerThread)
	d.constant("TILE", s.Block.Tile())
	d.constant("SEARCH_STEPS", bits.Len(uint(s.Block.Tile()/2)))
	if s.Elements.ByComparator() {
		d.constant("PLANE", s.Block.Tile()|1)
	}
}
