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

// openNarrow opens a Sorter that takes several passes over short records, if memory is small.
func openNarrow(t *testing.T, memory int64) *extsort.Sorter {
	t.Helper()
	s := open(t, extsort.Config{Memory: memory})
	if memory < 100<<10 {
		s.LimitFanIn(4)
	}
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

func sortAndCompare(t *testing.T, config extsort.Config, entries []extsort.Entry) {
	t.Helper()
	s := open(t, config)
	add(t, s, entries)
	expect(t, s, oracle(entries))
}

func TestEveryShapeInEveryBudget(t *testing.T) {
	n := 12_000
	if testing.Short() {
		n = 3_000
	}
	for _, shape := range shapes {
		entries := shape.entries(n)
		want := oracle(entries)
		// On disk, in several passes or in one; in memory, as several batches or as one.
		for _, memory := range []int64{1, int64(n) * 20, int64(n) * 60, 0} {
			t.Run(fmt.Sprint(shape.name, "/", memory), func(t *testing.T) {
				s := openNarrow(t, memory)
				add(t, s, entries)
				expect(t, s, want)
			})
		}
	}
}

func TestLongGroupsOfTies(t *testing.T) {
	names := []string{"hot", "prefix", "empty", "reversed", "urls"}
	if testing.Short() {
		names = names[:1]
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			sortAndCompare(t, extsort.Config{Memory: 256 << 20}, shapeNamed(name).entries(5*extsort.Grain/2))
		})
	}
}

func TestNoRecordsAndEmptyRecords(t *testing.T) {
	for _, n := range []int{0, 1, 2, 5, 5000} {
		sortAndCompare(t, extsort.Config{Memory: 1}, make([]extsort.Entry, n))
	}
}

// Lengths lie about the sizes of a header, a page, the longest offset of a code, a batch and the limit.
func TestLongRecords(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	lengths := []int{0, 127, 128, 4090, 4095, 4096, 4101, 4102, 8200, 16383, 16384, 20_000}
	var entries []extsort.Entry
	for i := range 400 {
		key := bytes.Repeat([]byte("k"), lengths[r.IntN(len(lengths))])
		if len(key) > 0 && r.IntN(2) == 0 {
			key[max(0, len(key)-1-r.IntN(12))] += byte(r.IntN(3)) - 1
		}
		value := binary.AppendUvarint(make([]byte, lengths[r.IntN(4)]), uint64(i))
		if i%100 == 50 {
			key = bytes.Repeat([]byte("k"), 1<<20-len(value))
		}
		entries = append(entries, extsort.Entry{Key: key, Value: value})
	}
	for _, memory := range []int64{1, 2 << 20, 12 << 20, 0} {
		sortAndCompare(t, extsort.Config{Memory: memory}, entries)
	}
}

func TestCallersOwnTheirBytes(t *testing.T) {
	s := open(t, extsort.Config{Memory: 1})
	entries := shapeNamed("few").entries(5000)
	for _, e := range entries {
		key, value := slices.Clone(e.Key), slices.Clone(e.Value)
		add(t, s, []extsort.Entry{{Key: key, Value: value}})
		clear(key)
		clear(value)
	}
	want := oracle(entries)
	for e, err := range s.All(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		_, _ = append(e.Key, "more"...), append(e.Value, "more"...)
		if !bytes.Equal(e.Key, want[0].Key) || !bytes.Equal(e.Value, want[0].Value) {
			t.Fatalf("got %q, want %q", e, want[0])
		}
		clear(e.Key)
		clear(e.Value)
		want = want[1:]
	}
	if len(want) > 0 {
		t.Errorf("%d records are missing", len(want))
	}
}

// FuzzSort cuts text into keys, and adds each many times under prefixes of several lengths.
func FuzzSort(f *testing.F) {
	f.Add([]byte("b,a,,a\x00,a\x00\x00,\xff,abcdef,abcdefg,abcdef\x00,abcdefgh"), uint16(0), uint8(0), uint8(200))
	f.Add([]byte("aaaaaaaaaaaaaaaab,aaaaaaaaaaaaaaaa,aaaaaaaa,aaaaaaab"), uint16(4093), uint8(1), uint8(30))
	f.Fuzz(func(t *testing.T, text []byte, prefix uint16, memory, copies uint8) {
		keys := bytes.Split(text, []byte(","))
		r := rand.New(rand.NewPCG(uint64(prefix), uint64(copies)))
		stem := bytes.Repeat([]byte("a"), int(prefix)%5000)
		var entries []extsort.Entry
		for i := range min(len(keys)*(1+int(copies)), 2000) {
			key := slices.Concat(stem[:len(stem)>>r.IntN(2)], keys[r.IntN(len(keys))], keys[i%len(keys)])
			entries = append(entries, extsort.Entry{Key: key, Value: binary.AppendUvarint(nil, uint64(i))})
		}
		sortAndCompare(t, extsort.Config{Memory: 1 + int64(memory)<<14}, entries)
	})
}
