// Package proptest tests a [lanesort.Sorter] against an oracle built on
// [sort.Slice]. Every sort is stable, so an input has one right answer, and
// results are compared bit for bit.
//
// [Check] is seeded and quick. Two variables deepen it without a change of code:
//
//	LANESORT_TRIALS=5000 LANESORT_SEED=7 go test
//
// For random exploration and shrinking, draw from [Config.Cases] under
// [pgregory.net/rapid.Check].
package proptest

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/lanesort/lanesort"
)

// Ops is a set of the calls of package lanesort.
type Ops uint16

// The calls that can be tested.
const (
	Keys Ops = 1 << iota
	Pairs
	Perm
	TopK
	PermBy
	Records
	Multisplit
	MultisplitPairs
	TopKBy
	SortWith

	allOps = SortWith<<1 - 1

	splits   = Multisplit | MultisplitPairs
	selects  = TopK | TopKBy
	onTables = PermBy | TopKBy
	indexes  = Perm | TopK | onTables
)

var opNames = map[Ops]string{
	Keys: "Keys", Pairs: "Pairs", Perm: "Perm", TopK: "TopK", PermBy: "PermBy",
	Records: "Records", Multisplit: "Multisplit", MultisplitPairs: "MultisplitPairs",
	TopKBy: "TopKBy", SortWith: "SortWith",
}

// Config says what to test, and how hard. The zero Config tests everything, on
// about half a million keys in all.
type Config struct {
	// Ops are the calls to test. Zero is all of them.
	Ops Ops
	// Flat leaves out Segments and Axis.
	Flat bool
	// Trials is how many random cases Check runs; a quarter of that under
	// -short. Zero is 240, which meets each call with each key type.
	Trials int
	// MaxLen is the most keys in a case. Zero is 10,000. Below that, a
	// multisplit also has no more buckets than MaxLen, or than 512.
	MaxLen int
	// Edges are lengths at which the Sorter changes its ways, such as the size of
	// a tile. Lengths crowd around their multiples, and around powers of two.
	Edges []int
	// Seed picks the random cases of Check.
	Seed int
}

const (
	defaultTrials = 240
	defaultMaxLen = 10_000
)

// Check is [Config.Check] with the zero Config.
func Check(t testing.TB, s lanesort.Sorter) {
	t.Helper()
	Config{}.Check(t, s)
}

// Check fails t unless s agrees with the oracle, first on inputs of the kinds
// that broke other sort libraries and then on random cases. It reports the
// first disagreement, cut down to a shorter input where that also fails.
func (c Config) Check(t testing.TB, s lanesort.Sorter) {
	t.Helper()
	c = c.filled()
	if testing.Short() {
		c.Trials = (c.Trials + 3) / 4
	}
	c.Trials = fromEnv(t, "LANESORT_TRIALS", c.Trials)
	c.Seed = fromEnv(t, "LANESORT_SEED", c.Seed)
	if err := c.verifyKnown(t.Context(), s); err != nil {
		t.Fatal(err)
	}
	if err := c.verifyRandom(t.Context(), s); err != nil {
		t.Fatal(err)
	}
}

func fromEnv(t testing.TB, name string, otherwise int) int {
	t.Helper()
	text := os.Getenv(name)
	if text == "" {
		return otherwise
	}
	value, err := strconv.Atoi(text)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return value
}

func (c Config) filled() Config {
	if c.Ops &= allOps; c.Ops == 0 {
		c.Ops = allOps
	}
	if c.Trials <= 0 {
		c.Trials = defaultTrials
	}
	if c.MaxLen <= 0 {
		c.MaxLen = defaultMaxLen
	}
	return c
}

func (c Config) ops() []Ops {
	var ops []Ops
	for op := Keys; op < allOps; op <<= 1 {
		if c.Ops&op != 0 {
			ops = append(ops, op)
		}
	}
	return ops
}

func (c Config) verifyRandom(ctx context.Context, s lanesort.Sorter) error {
	for i := range c.Trials {
		drawn := c.nthCase(i)
		if err := drawn.Verify(ctx, s); err != nil {
			return fmt.Errorf("trial %d of seed %d: %w", i, c.Seed, drawn.shorten(ctx, s, err))
		}
	}
	return nil
}

// shorten returns the failure of the shortest halving of c that still fails.
func (c Case) shorten(ctx context.Context, s lanesort.Sorter, failure error) error {
	for c.length /= 2; c.length > 0; c.length /= 2 {
		if err := c.Verify(ctx, s); err != nil {
			failure = err
		}
	}
	return failure
}
