package main

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lanesort/lanesort"
)

// tuningLists holds values for each field of a Tuning. An empty list leaves it zero.
type tuningLists struct {
	algorithms, rankings                      []string
	workgroupSizes, keysPerThread, blockSizes []int
}

// register takes the lists as the defaults of its flags.
func (s *tuningLists) register(flags *pflag.FlagSet) {
	flags.StringSliceVar(&s.algorithms, "algorithm", s.algorithms, "auto, onesweep, hybrid, merge or bitonic; like the next four, a list")
	flags.StringSliceVar(&s.rankings, "ranking", s.rankings, "auto, ballot, barrier or atomic")
	flags.IntSliceVar(&s.workgroupSizes, "workgroup-size", s.workgroupSizes, "invocations in a radix workgroup")
	flags.IntSliceVar(&s.keysPerThread, "keys-per-thread", s.keysPerThread, "keys that each invocation holds")
	flags.IntSliceVar(&s.blockSizes, "block-size", s.blockSizes, "invocations in a merge or bitonic workgroup")
}

// tunings returns every combination.
func (s *tuningLists) tunings() ([]lanesort.Tuning, error) {
	algorithms, err := parseNames("--algorithm", s.algorithms, 0, lanesort.OneSweep, lanesort.Hybrid, lanesort.Merge, lanesort.Bitonic)
	if err != nil {
		return nil, err
	}
	rankings, err := parseNames("--ranking", s.rankings, 0, lanesort.Ballot, lanesort.Barrier, lanesort.Atomic)
	if err != nil {
		return nil, err
	}
	all := []lanesort.Tuning{{}}
	all = vary(all, algorithms, func(t *lanesort.Tuning) *lanesort.Algorithm { return &t.Algorithm })
	all = vary(all, rankings, func(t *lanesort.Tuning) *lanesort.Ranking { return &t.Ranking })
	all = vary(all, s.workgroupSizes, func(t *lanesort.Tuning) *int { return &t.WorkgroupSize })
	all = vary(all, s.keysPerThread, func(t *lanesort.Tuning) *int { return &t.KeysPerThread })
	return vary(all, s.blockSizes, func(t *lanesort.Tuning) *int { return &t.BlockSize }), nil
}

func vary[V any](tunings []lanesort.Tuning, values []V, field func(*lanesort.Tuning) *V) (varied []lanesort.Tuning) {
	if len(values) == 0 {
		return tunings
	}
	for _, tuning := range tunings {
		for _, value := range values {
			*field(&tuning) = value
			varied = append(varied, tuning)
		}
	}
	return varied
}

// parseName finds the choice that prints as name, in any case.
func parseName[V any](flag, name string, choices ...V) (V, error) {
	var names []string
	for _, choice := range choices {
		names = append(names, strings.ToLower(fmt.Sprint(choice)))
		if strings.ToLower(name) == names[len(names)-1] {
			return choice, nil
		}
	}
	var none V
	return none, fmt.Errorf("%s %q is not one of %s", flag, name, strings.Join(names, ", "))
}

func parseNames[V any](flag string, names []string, choices ...V) (values []V, err error) {
	values = make([]V, len(names))
	for i, name := range names {
		if values[i], err = parseName(flag, name, choices...); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// goSyntax returns a composite literal of the fields that are set.
func goSyntax(t lanesort.Tuning) string {
	var fields []string
	add := func(set bool, field string) {
		if set {
			fields = append(fields, field)
		}
	}
	add(t.Algorithm != 0, "Algorithm: lanesort."+t.Algorithm.String())
	add(t.Ranking != 0, "Ranking: lanesort."+t.Ranking.String())
	add(t.WorkgroupSize != 0, fmt.Sprint("WorkgroupSize: ", t.WorkgroupSize))
	add(t.KeysPerThread != 0, fmt.Sprint("KeysPerThread: ", t.KeysPerThread))
	add(t.BlockSize != 0, fmt.Sprint("BlockSize: ", t.BlockSize))
	return "lanesort.Tuning{" + strings.Join(fields, ", ") + "}"
}
