package extsort_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/extsort"
)

func open(t testing.TB, config extsort.Config) *extsort.Sorter {
	t.Helper()
	s, err := extsort.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// entries returns n records whose values tell them apart.
func (s shape) entries(n int) []extsort.Entry {
	r := rand.New(rand.NewPCG(1, uint64(n)))
	entries := make([]extsort.Entry, n)
	for i := range entries {
		entries[i] = extsort.Entry{Key: s.key(nil, r, i, n), Value: binary.AppendUvarint(nil, uint64(i))}
	}
	return entries
}

func add(t testing.TB, s *extsort.Sorter, entries []extsort.Entry) {
	t.Helper()
	ctx := t.Context()
	for _, e := range entries {
		if err := s.Add(ctx, e.Key, e.Value); err != nil {
			t.Fatal(err)
		}
	}
}

func oracle(entries []extsort.Entry) []extsort.Entry {
	order := make([]int, len(entries))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return 2*len(order)*bytes.Compare(entries[i].Key, entries[j].Key) + i - j })
	sorted := make([]extsort.Entry, len(entries))
	for i, from := range order {
		sorted[i] = entries[from]
	}
	return sorted
}

// readPrefix demands that All yields a prefix of want and then an error, or else all of it.
func readPrefix(t testing.TB, s *extsort.Sorter, want []extsort.Entry) error {
	t.Helper()
	i := 0
	for e, err := range s.All(t.Context()) {
		if err != nil {
			return err
		}
		if i == len(want) {
			t.Fatalf("more than the %d records that were added", i)
		}
		if !bytes.Equal(e.Key, want[i].Key) || !bytes.Equal(e.Value, want[i].Value) {
			t.Fatalf("record %d is %.40q, want %.40q", i, e, want[i])
		}
		i++
	}
	if i < len(want) {
		t.Fatalf("%d of %d records, and no error", i, len(want))
	}
	return nil
}

func expect(t testing.TB, s *extsort.Sorter, want []extsort.Entry) {
	t.Helper()
	if err := readPrefix(t, s, want); err != nil {
		t.Fatal(err)
	}
}

func TestEveryShapeInEveryBudget(t *testing.T) {
	n := 80_000
	if testing.Short() {
		n = 8_000
	}
	for _, shape := range shapes {
		entries := shape.entries(n)
		want := oracle(entries)
		// Several passes; one merge; several batches in memory, or one.
		for _, memory := range []int64{1, int64(n) * 12, int64(n) * 60, 0} {
			t.Run(fmt.Sprint(shape.name, "/", memory), func(t *testing.T) {
				s := open(t, extsort.Config{Memory: memory, TempDir: t.TempDir()})
				add(t, s, entries)
				expect(t, s, want)
			})
		}
	}
}
