package driver

import (
	"fmt"
	"math"

	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// A signature says what a Resident's runs take: which counts, and which arrays.
//
// A run on count keys is the root's call on the first count of each array, so a count
// is valid where a slice of that length would be.
type signature struct {
	op              job.Op
	least, capacity int    // of the count
	whyLeast        string // what sets least, if that is not zero
	// planned is how many keys the plan's steps reach. None lies past the last segment.
	planned          int
	fewestWithEffect int  // a run on fewer keys changes nothing
	fixed            bool // a layout sets the count, so the device cannot
	arguments        []argument
}

// An argument is an array that the caller supplies.
type argument struct {
	name    string
	buffer  plan.BufferID // as which the plan binds it, if it does
	source  int           // the argument whose elements that must hold at first, or none
	written bool
	results int // how many elements are used; none for one to each key
}

const none = -1

func (a *argument) elements(count int) int {
	if a.results == none {
		return count
	}
	return a.results
}

// signatureOf returns the signature of a shape, but for the arguments.
func signatureOf(shape plan.Shape) signature {
	s := signature{op: shape.Op, capacity: shape.N, planned: shape.N, fixed: !shape.Layout.Whole()}
	switch segments := shape.Layout.Segments; {
	case len(segments) > 0:
		s.least, s.whyLeast = segments[len(segments)-1], "the last segment ends at"
		if s.planned = s.least; segments[0] == s.least {
			s.planned = 0
		}
	case s.fixed:
		s.least, s.whyLeast = shape.N, "the size of the Axis's shape is"
	default:
		s.least, s.whyLeast = shape.K, "k is"
	}
	switch {
	case shape.Op == job.OpSplit:
	case shape.Op != job.OpPerm && s.idle(shape):
		s.fewestWithEffect = math.MaxInt
	case shape.Op == job.OpSort:
		s.fewestWithEffect = 2
	default:
		s.fewestWithEffect = 1
	}
	return s
}

// idle reports whether the shape's result is known without comparing keys, and so
// needs no plan.
func (s *signature) idle(shape plan.Shape) bool {
	d := shape.Op.Describe()
	return s.planned == 0 || d.K && shape.K == 0 || !d.Indices && allTie(shape)
}

// argumentsOf returns the arrays of a run of p, in the order of the public calls.
func argumentsOf(shape plan.Shape, p *plan.Plan) (list []argument) {
	add := func(name string, role plan.Role, source, results int, written bool) {
		list = append(list, argument{name, Find(p, role), source, written, results})
	}
	inputs := []plan.Role{plan.Keys, plan.Values}[:1+min(shape.ValueWords, 1)]
	names := [...][2]string{{"keys", "grouped keys"}, {"values", "grouped values"}}
	switch shape.Op {
	case job.OpSort:
		for i, role := range inputs {
			add(names[i][0], role, i, none, true)
		}
	case job.OpPerm:
		add("keys", plan.Keys, 0, none, false)
		add("indices", plan.Values, none, none, true)
	case job.OpTopK:
		results := shape.Op.Results(shape.Layout, shape.N, shape.K)
		add("keys", plan.Keys, 0, none, false)
		add("top keys", plan.TopKeys, none, results, true)
		add("indices", plan.Values, none, results, true)
	case job.OpSplit:
		for i, role := range inputs {
			if result := p.ResultOf(role); result != role {
				add(names[i][0], role, len(list), none, false)
				add(names[i][1], result, none, none, true)
			} else { // the plan works in place, so it gets a copy
				list = append(list, argument{name: names[i][0], results: none})
				add(names[i][1], role, len(list)-1, none, true)
			}
		}
		add("offsets", plan.Offsets, none, bucketsOf(shape)+1, true)
	}
	return list
}

func bucketsOf(shape plan.Shape) int {
	if shape.Splitters > 0 {
		return shape.Splitters + 1
	}
	return 1 << shape.Order.Bits(keyBitsOf(shape))
}

func allTie(shape plan.Shape) bool { return shape.Order.Bits(keyBitsOf(shape)) == 0 }

func keyBitsOf(shape plan.Shape) int {
	if shape.HalfWords {
		return 16
	}
	return 32 * shape.KeyWords
}

func (s *signature) checkCount(count int, arrays []Memory) error {
	switch {
	case count < 0 || count > s.capacity:
		return fmt.Errorf("%w: a count of %d, but the Plan holds 0 to %d", job.ErrInvalid, count, s.capacity)
	case count < s.least:
		return fmt.Errorf("%w: a count of %d, but %s %d", job.ErrInvalid, count, s.whyLeast, s.least)
	}
	for i, m := range arrays {
		if a := &s.arguments[i]; m.length < a.elements(count) {
			return fmt.Errorf("%w: %d %s, but their Buffer holds %d", job.ErrInvalid, a.elements(count), a.name, m.length)
		}
	}
	return nil
}
