package beamsort

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

type pair struct{ key, value []byte }

// kinds make the record numbered i.
var kinds = map[string]func(r *rand.Rand, i int) pair{
	"uniform": func(r *rand.Rand, i int) pair {
		return pair{binary.BigEndian.AppendUint64(nil, r.Uint64()), fmt.Appendf(nil, "%090d", i)}
	},
	"sorted": func(_ *rand.Rand, i int) pair { return pair{binary.BigEndian.AppendUint64(nil, uint64(i)), nil} },
	"zeros and prefixes": func(r *rand.Rand, _ int) pair {
		word := func() []byte {
			w := make([]byte, r.IntN(5))
			for i := range w {
				w[i] = []byte{0, 1, 0xff}[r.IntN(3)]
			}
			return w
		}
		return pair{word(), word()}
	},
	"a hot key": func(r *rand.Rand, _ int) pair {
		if r.IntN(10) > 0 {
			return pair{[]byte("5 is hot"), fmt.Append(nil, r.Uint32())}
		}
		return pair{fmt.Append(nil, r.Uint32()), []byte("cold")}
	},
	"a hot record": func(r *rand.Rand, _ int) pair {
		if r.IntN(10) > 2 {
			return pair{[]byte("5 is hot"), []byte("again")}
		}
		return pair{fmt.Append(nil, r.Uint32()), []byte("once")}
	},
	"all empty": func(*rand.Rand, int) pair { return pair{} },
	"long at one end": func(r *rand.Rand, _ int) pair {
		key := byte(r.Uint32())
		return pair{[]byte{key}, bytes.Repeat(fmt.Append(nil, r.Uint32()), 1+int(key)/240*40)}
	},
}

func generate(kind string, seed uint64, count int) []pair {
	r := rand.New(rand.NewPCG(seed, 1))
	pairs := make([]pair, count)
	for i := range pairs {
		pairs[i] = kinds[kind](r, i)
	}
	return pairs
}

func comparePairs(a, b pair) int {
	return cmp.Or(bytes.Compare(a.key, b.key), bytes.Compare(a.value, b.value))
}

// checkShards holds the folder to exactly the Framed shards of input, and returns their sizes.
func checkShards(t *testing.T, config Config, input []pair) (sizes []int) {
	t.Helper()
	folder := filepath.Dir(config.Prefix)
	entries, err := os.ReadDir(folder)
	if err != nil || len(entries) != config.Shards {
		t.Fatalf("the folder holds %v, want %d shards: %v", entries, config.Shards, err)
	}
	var shards []io.Reader
	for i := range config.Shards {
		content, err := os.ReadFile(fmt.Sprintf("%s-%05d-of-%05d", config.Prefix, i, config.Shards))
		if err != nil {
			t.Fatal(err)
		}
		shards, sizes = append(shards, bytes.NewReader(content)), append(sizes, len(content))
	}
	want := slices.SortedFunc(slices.Values(input), comparePairs)
	read := 0
	for entry, err := range ReadFramed(io.MultiReader(shards...)) {
		if err != nil {
			t.Fatal(err)
		}
		if read == len(want) || comparePairs(pair{entry.Key, entry.Value}, want[read]) != 0 {
			t.Fatalf("record %d of %d, %.40q: %.40q, is not the sorted input's", read, len(want), entry.Key, entry.Value)
		}
		read++
	}
	if read != len(want) {
		t.Fatalf("the shards hold %d records of %d", read, len(want))
	}
	return sizes
}

// checkBalance allows 60% above the mean, which is nine standard deviations.
func checkBalance(t *testing.T, sizes []int) {
	t.Helper()
	total := 0
	for _, size := range sizes {
		total += size
	}
	if slices.Max(sizes)*len(sizes) > total*16/10 {
		t.Errorf("shards of %v bytes are uneven", sizes)
	}
}
