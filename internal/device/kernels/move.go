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
	// Clamp copies one word, or a limit if that is smaller.
	Clamp struct{}
)

func (Clamp) define(d *defines) { d.workgroup(1) }

// Gather copies elements of that many Words in the order of their indices.
type Gather struct {
	PlainSize
	Words int
}

func (g Gather) define(d *defines) {
	g.PlainSize.define(d)
	d.wordsAlias("Element", g.Words)
}
