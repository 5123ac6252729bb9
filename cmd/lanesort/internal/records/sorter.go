package records

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/maphash"

	"github.com/lanesort/lanesort/extsort"
)

// All is the Config.Top that keeps every record.
const All = -1

// Config says how to sort, and which records to keep.
type Config struct {
	extsort.Config      // its Memory is not zero
	Top            int  // keep only the first so many, or All
	Unique         bool // keep only the first of each key
	Positions      bool // a record's value gives way to its Position
	Counted        bool // Count will be called
	Check          bool // Each proves that it yields the stable sort of what was read
}

// A Sorter gathers records, and yields them in order.
type Sorter struct {
	config Config
	held   *extsort.Sorter
	free   chan *slot
	read   int64

	// With Top, what is held is pruned whenever it has grown enough. From then on
	// only a key below the bar, that of the last record kept, can matter.
	heldRecords, heldBytes, pruneBytes int64
	bar                                []byte
	barred                             bool

	// With Check, a value ends with its position, and checksum is the sum of the records' hashes.
	seed     maphash.Seed
	checksum uint64
	value    []byte
}

const (
	positionBytes   = 8
	leastPruneBytes = 256 << 10
)

// New returns an empty Sorter, which must be closed.
func New(config Config) (*Sorter, error) {
	s := &Sorter{config: config, pruneBytes: leastPruneBytes, seed: maphash.MakeSeed()}
	if s.barred = s.prunes() && config.Top == 0; s.prunes() || config.Counted && config.Unique {
		s.config.Memory = max(config.Memory/2, 1) // prune needs two at once
	}
	var err error
	s.held, err = extsort.New(s.config.Config)
	return s, err
}

func (s *Sorter) prunes() bool { return s.config.Top != All && !s.config.Check }

// Close frees the Sorter's memory and files.
func (s *Sorter) Close() error { return s.held.Close() }

// Config returns what New was given, but for the memory.
func (s *Sorter) Config() Config { return s.config }

// Len returns the count of records read.
func (s *Sorter) Len() int64 { return s.read }

// Position returns a record's place in the input, from its value under Config.Positions.
func Position(value []byte) int64 { return int64(binary.LittleEndian.Uint64(value)) }

func (s *Sorter) addBatch(ctx context.Context, b *Batch) error {
	keepsBlanks := s.config.Top == All && !s.config.Unique && !s.config.Positions
	for packed := b.packed; len(packed) > 0; {
		key, value, passed, rest := unpack(packed)
		packed = rest
		if passed != blankRow {
			s.read += 1 + int64(passed)
		} else if !keepsBlanks {
			continue
		}
		if s.barred && bytes.Compare(key, s.bar) >= 0 {
			continue
		}
		if s.config.Positions || s.config.Check {
			value = s.withPosition(key, value)
		}
		if err := s.held.Add(ctx, key, value); err != nil {
			return err
		}
		s.heldRecords++
		s.heldBytes += int64(recordHeader + len(key) + len(value))
	}
	s.read += int64(b.passed)
	if s.prunes() && s.heldRecords/2 >= int64(s.config.Top) && s.heldBytes >= s.pruneBytes {
		return s.prune(ctx)
	}
	return nil
}

func (s *Sorter) withPosition(key, value []byte) []byte {
	s.value = s.value[:0]
	if s.config.Positions {
		s.value = binary.LittleEndian.AppendUint64(s.value, uint64(s.read-1))
	} else {
		s.value = append(s.value, value...)
	}
	if s.config.Check {
		s.value = binary.LittleEndian.AppendUint64(s.value, uint64(s.heldRecords))
		s.checksum += s.hash(key, s.value)
	}
	return s.value
}

func (s *Sorter) hash(key, value []byte) uint64 {
	return maphash.Comparable(s.seed, [2]uint64{maphash.Bytes(s.seed, key), maphash.Bytes(s.seed, value)})
}

// prune moves the records that are kept to a new extsort.Sorter.
func (s *Sorter) prune(ctx context.Context) error {
	kept, err := extsort.New(s.config.Config)
	if err != nil {
		return err
	}
	s.heldRecords, s.heldBytes = 0, 0
	err = s.Each(ctx, func(key, value []byte) error {
		s.heldBytes += int64(recordHeader + len(key) + len(value))
		if s.heldRecords++; s.heldRecords == int64(s.config.Top) {
			s.bar, s.barred = append(s.bar[:0], key...), true
		}
		return kept.Add(ctx, key, value)
	})
	old := s.held
	s.held, s.pruneBytes = kept, max(2*s.heldBytes, leastPruneBytes)
	return errors.Join(err, old.Close())
}

// Count returns how many records Each will yield, if there are no blank rows.
func (s *Sorter) Count(ctx context.Context) (int64, error) {
	switch {
	case s.config.Unique:
		err := s.prune(ctx)
		s.config.Check, s.checksum = false, 0 // it has been done
		return s.heldRecords, err
	case s.config.Top == All:
		return s.read, nil
	}
	return min(s.read, int64(s.config.Top)), nil
}

var errCheck = errors.New("check failed: the result is not the stable sort of the input")

// Each yields the records that are kept, in order, once. Their bytes are valid until the next.
func (s *Sorter) Each(ctx context.Context, yield func(key, value []byte) error) error {
	var (
		previous         []byte
		previousPosition int64
		seen, yielded    int64
		checksum         uint64
	)
	for entry, err := range s.held.All(ctx) {
		if err != nil {
			return err
		}
		key, value, order := entry.Key, entry.Value, 1
		if s.config.Unique || s.config.Check {
			if seen > 0 {
				order = bytes.Compare(key, previous)
			}
			previous, seen = append(previous[:0], key...), seen+1
		}
		if s.config.Check {
			checksum += s.hash(key, value)
			position := Position(value[len(value)-positionBytes:])
			if order < 0 || order == 0 && position <= previousPosition {
				return errCheck
			}
			value, previousPosition = value[:len(value)-positionBytes], position
		}
		switch full := yielded == int64(s.config.Top); {
		case full && !s.config.Check:
			return nil
		case full, s.config.Unique && order == 0:
			continue
		}
		if err := yield(key, value); err != nil {
			return err
		}
		yielded++
	}
	if checksum != s.checksum {
		return errCheck
	}
	return nil
}
