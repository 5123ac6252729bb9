package kernels

// PlainSize is a workgroup's size, as a power of two. It is one byte so that a
// Variant of it needs no allocation, which a sort of device data must not make.
type PlainSize uint8

// Threads returns the size.
func (s PlainSize) Threads() int { return 1 << s }

func (s PlainSize) define(d *defines) { d.workgroup(s.Threads()) }

type (
	// Fill writes an arithmetic progression; with a step of zero it clears.
	Fill struct{ PlainSize }
	// Copy copies words from one buffer to another.
	Copy struct{ PlainSize }
	// Number writes each key's own index.
	Number struct{ PlainSize }
	// CopyHalves is Copy for half words.
	CopyHalves struct{ PlainSize }
	// Clamp copies one word, or a limit if that is smaller.
	Clamp struct{}
)

func (Clamp) define(d *defines) { d.workgroup(1) }

// Gather copies elements of that many Words, in the order of their indices or as they lie.
type Gather struct {
	PlainSize
	Words int
}

// Chunks returns how many vectors an element is moved as.
func (g Gather) Chunks() int { return g.Words / chunkWords(g.Words) }

func (g Gather) define(d *defines) {
	g.PlainSize.define(d)
	d.wordsAlias("Chunk", chunkWords(g.Words))
	d.constant("CHUNKS", g.Chunks())
}

// chunkWords returns the widest vector that divides an element of that many words.
func chunkWords(words int) int { return min(words&-words, 4) }
