package strsort

import (
	"cmp"
	"context"
	"hash/maphash"
	"math/bits"

	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// Repetitive reports whether a sample shows that n strings are few, or have few
// values, so that [Ranks] takes much less time than to sort them.
func Repetitive(n int, at func(i int) string) bool {
	const mostSamples = 1024
	if n <= few {
		return true
	}
	var seen [4 * mostSamples]uint32
	samples, repeats, seed := min(n/8, mostSamples), 0, maphash.MakeSeed()
	for i := range samples {
		// One string from each stretch, at places that no period in the rows lines up with.
		offset, _ := bits.Mul64(uint64(i)*0x9E3779B97F4A7C15, uint64(n/samples))
		hash := maphash.String(seed, at(i*(n/samples)+int(offset)))
		slot, mark := hash%uint64(len(seen)), uint32(hash>>32)|1
		for seen[slot] != 0 && seen[slot] != mark {
			slot = (slot + 1) % uint64(len(seen))
		}
		repeats += simd.Bit(seen[slot] == mark)
		seen[slot] = mark
	}
	return repeats > samples/16
}

// Ranks sets ranks[i] to the number of different strings that sort before keys[i].
// Workers first make a dictionary of each piece of keys, and only its entries are sorted.
func Ranks(ctx context.Context, pool *workers.Pool, keys []string, ranks []uint32) error {
	if len(keys) <= few {
		return ranksBySorting(ctx, pool, keys, ranks)
	}
	const mostKeys = 1 << 18 // of a piece
	grain := min(max(workers.Pieces(len(keys), pool.Workers()), layout.BatchKeys), mostKeys)
	var arena workers.Arena
	defer arena.Release()
	firsts, starts := workers.Lend[uint32](&arena, pool, len(keys)), workers.Lend[int](&arena, pool, workers.Pieces(len(keys), grain)+1)
	err := pool.ForRange(ctx, len(keys), grain, func(lo, hi int) {
		starts[1+lo/grain] = encode(pool, ranks[lo:hi], firsts[lo:hi], keys[lo:hi])
	})
	if err != nil {
		return err
	}
	starts[0] = 0
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	entries := arena.LendStrings(pool, starts[len(starts)-1])
	entryRanks := workers.Lend[uint32](&arena, pool, len(entries))
	err = pool.For(ctx, len(starts)-1, func(piece int) {
		for i := range starts[piece+1] - starts[piece] {
			entries[starts[piece]+i] = keys[piece*grain+int(firsts[piece*grain+i])]
		}
	})
	if err == nil {
		err = ranksBySorting(ctx, pool, entries, entryRanks)
	}
	if err != nil {
		return err
	}
	return pool.ForRange(ctx, len(keys), grain, func(lo, hi int) {
		table := entryRanks[starts[lo/grain]:]
		for i, code := range ranks[lo:hi] {
			ranks[lo+i] = table[code]
		}
	})
}

// encode numbers the different strings among keys, sets codes to their numbers and firsts to
// where each first stands, and returns how many there are. Its table stays within the cache:
// once that is full it starts afresh, so a string may have several numbers.
func encode(pool *workers.Pool, codes, firsts []uint32, keys []string) (count int) {
	const mostSlots = 1 << 16
	room := workers.Borrow[uint64](pool, min(4<<bits.Len(uint(len(keys)/4)), mostSlots))
	defer room.Release()
	// A slot is zero, or half of a hash above a code.
	slots, mask, seed, vacant := room.Words, uint64(len(room.Words)-1), maphash.MakeSeed(), 0
	for i, key := range keys {
		if vacant == 0 {
			clear(slots)
			vacant = len(slots) / 2
		}
		hash := maphash.String(seed, key) | 1<<63
		at := hash & mask
		for slots[at] != 0 && ((slots[at]^hash)>>32 != 0 || keys[firsts[uint32(slots[at])]] != key) {
			at = (at + 1) & mask
		}
		if slots[at] == 0 {
			slots[at], firsts[count] = hash>>32<<32|uint64(count), uint32(i)
			count, vacant = count+1, vacant-1
		}
		codes[i] = uint32(slots[at])
	}
	return count
}

func ranksBySorting(ctx context.Context, pool *workers.Pool, keys []string, ranks []uint32) error {
	if len(keys) == 0 {
		return nil
	}
	permRoom, risesRoom := workers.Borrow[uint32](pool, len(keys)), workers.Borrow[uint8](pool, len(keys))
	defer permRoom.Release()
	defer risesRoom.Release()
	perm, rises := permRoom.Words, risesRoom.Words
	if err := Perm(ctx, pool, keys, perm, false); err != nil {
		return err
	}
	err := pool.ForRange(ctx, len(keys)-1, layout.BatchKeys, func(lo, hi int) { MarkChanges(rises[lo:hi], keys, perm[lo:hi+1]) })
	rank := uint32(0)
	ranks[perm[0]] = 0
	return cmp.Or(err, pool.Alone().ForRange(ctx, len(keys)-1, layout.BatchKeys, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			rank += uint32(rises[i])
			ranks[perm[i+1]] = rank
		}
	}))
}

// MarkChanges sets marks[i] to whether the keys at indices[i] and indices[i+1] differ.
func MarkChanges[V permute.Index](marks []uint8, keys []string, indices []V) {
	s := stringSort[V]{keys: keys}
	for i := range marks {
		if i%warmStrings == 0 && len(keys) > cachedStrings {
			s.warm(indices[i+1:min(i+1+warmStrings, len(indices))], 0)
		}
		marks[i] = uint8(simd.Bit(keys[indices[i]] != keys[indices[i+1]]))
	}
}
