package proptest

import (
	"context"
	"fmt"
	"math/bits"
	"math/rand/v2"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/sorttest/draw"
)

// A Case is one call with all its arguments. It holds a recipe for its data, so
// it is small, and can be verified on any number of Sorters.
type Case struct {
	choices
	length  int
	columns []columnRecipe
	layout  layoutKind
	bits    bool
}

// choices are the part of a call that does not depend on its data.
type choices struct {
	op   Ops
	seed uint64 // of the data and the buckets

	descending, nanLast, nanFirst, lowMemory bool

	index   indexType
	value   valueType
	buckets bucketRule
	// bucketBits is the logarithm of the most buckets.
	bucketBits int
}

type columnRecipe struct {
	keyType *keyType
	pattern pattern
}

// Cases returns a generator of cases. Trials and Seed play no part in it.
func (c Config) Cases() *rapid.Generator[Case] {
	c = c.filled()
	return rapid.Custom(func(t *rapid.T) Case {
		op := draw.From(t, "op", c.ops()...)
		return c.drawCase(t, op, draw.From(t, "key type", keyTypesOf(op)...))
	})
}

// nthCase takes calls and key types in rotation, so that few trials meet all.
func (c Config) nthCase(i int) Case {
	ops := c.ops()
	round, turn := i/len(ops), i%len(ops)
	types := keyTypesOf(ops[turn])
	const seedsApart = 1_000_003
	return rapid.Custom(func(t *rapid.T) Case {
		return c.drawCase(t, ops[turn], types[(round+2*turn)%len(types)])
	}).Example(c.Seed*seedsApart + i)
}

func (c Config) drawCase(t *rapid.T, op Ops, key *keyType) Case {
	drawn := Case{
		length:  c.drawLength(t),
		columns: []columnRecipe{{key, draw.Below(t, "pattern", patterns)}},
		choices: choices{
			op:    op,
			seed:  uint64(draw.Below(t, "seed", 1<<30)),
			index: draw.Below(t, "index type", indexTypes),
			value: draw.Below(t, "value type", valueTypes),
		},
	}
	if op&splits != 0 {
		drawn.buckets = draw.Below(t, "buckets", bucketRules)
		drawn.bucketBits = 16
		if c.MaxLen < defaultMaxLen {
			drawn.bucketBits = max(bits.Len(uint(c.MaxLen))-1, 9)
		}
		return drawn
	}
	if op != SortWith {
		nans := draw.Below(t, "NaNs", 3)
		drawn.descending, drawn.nanLast, drawn.nanFirst = rapid.Bool().Draw(t, "descending"), nans == 1, nans == 2
	}
	drawn.lowMemory = op&(Perm|PermBy|Records) != 0 && draw.Below(t, "low memory", 3) == 2
	if !c.Flat && rapid.Bool().Draw(t, "divided") {
		drawn.layout = draw.Below(t, "layout", layoutKinds)
	}
	if op&(onTables|Records) == 0 {
		drawn.bits = op != SortWith && key.unsigned() && rapid.Bool().Draw(t, "bits")
		return drawn
	}
	for range draw.Below(t, "more columns", 4) {
		next := draw.From(t, "key type", keyTypesOf(op)...)
		drawn.columns = append(drawn.columns, columnRecipe{next, draw.Below(t, "pattern", patterns)})
	}
	return drawn
}

func (c Config) drawLength(t *rapid.T) int {
	var length int
	switch class := draw.Below(t, "kind of length", 8); {
	case class == 0:
		length = draw.Below(t, "length", 8)
	case class <= 2:
		length = draw.Below(t, "length", 600)
	case class == 3:
		length = c.MaxLen - c.MaxLen/1024*draw.Below(t, "length", 1024)
	case class <= 5 && len(c.Edges) > 0:
		edge := max(draw.From(t, "edge", c.Edges...), 1)
		length = edge*(1+draw.Below(t, "edges", min(max(c.MaxLen/edge, 1), 5))) + draw.Below(t, "off by", 3) - 1
	default:
		length = 1<<draw.Below(t, "power", bits.Len(uint(c.MaxLen))) + draw.Below(t, "off by", 3) - 1
	}
	return min(length, c.MaxLen)
}

// Verify makes the call on s. It returns the call's error, or says how the
// result differs from the oracle's.
func (c Case) Verify(ctx context.Context, s lanesort.Sorter) error {
	return c.instance().verify(ctx, s)
}

// String describes the call.
func (c Case) String() string { return c.instance().String() }

// GoString is what rapid prints for a draw.
func (c Case) GoString() string { return c.String() }

// instance follows the recipe.
func (c Case) instance() *instance {
	r := rand.New(rand.NewPCG(c.seed, 0))
	t := &instance{choices: c.choices, division: c.layout.divide(r, c.length)}
	for _, recipe := range c.columns {
		col := column{
			keys: recipe.keyType.generate(r, recipe.pattern, t.n),
			name: fmt.Sprintf("%s %s", patternNames[recipe.pattern], recipe.keyType.name),
		}
		if c.op&(onTables|Records) != 0 {
			col.vary(r, c.op, recipe.keyType, t.n)
		}
		t.columns = append(t.columns, col)
	}
	if c.bits {
		t.bits = new(drawBitRange(r, c.columns[0].keyType.Width, 64))
	}
	if c.op&selects != 0 {
		length := t.axisLength()
		t.k = []int{1, r.IntN(9), r.IntN(100), logUniform(r, length), r.IntN(length + 1), length}[r.IntN(6)]
		if t.offsets == nil {
			t.k = min(t.k, length)
		}
	}
	return t
}

// A bitRange is bits lo to hi-1.
type bitRange struct{ lo, hi int }

func drawBitRange(r *rand.Rand, width, widest int) bitRange {
	count := r.IntN(min(width, widest) + 1)
	if r.IntN(3) == 0 {
		count -= count % 8 // whole digits
	}
	lo := []int{0, width - count, r.IntN(width - count + 1)}[r.IntN(3)]
	return bitRange{lo, lo + count}
}

func (b bitRange) of(word uint64) uint64 { return word >> b.lo & (1<<(b.hi-b.lo) - 1) }

// logUniform draws from 1 to most, as often from one octave as from another.
func logUniform(r *rand.Rand, most int) int {
	if most <= 1 {
		return 1
	}
	low := 1 << r.IntN(bits.Len(uint(most)))
	return min(low+r.IntN(low), most)
}
