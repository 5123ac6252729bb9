// Package records sorts any kind of file, of any size. A Format cuts the file into
// records and gives each a key of bytes, and package extsort puts them in order.
package records

import (
	"context"
	"encoding/binary"
	"io"
)

// A Format reads the inputs of one sort, one after another, and writes its result.
type Format interface {
	// Open consumes what stands above the first record.
	Open(in *Input) error
	// Cut returns the length of the whole records that text starts with.
	Cut(text string) int
	// Encoder is called for each block in turn. What it returns may run beside others.
	Encoder(block Block) func(*Batch) error
	// Finish is called after the last input, and reports what only all of them could show.
	Finish() error
	// Write writes the sorted records.
	Write(ctx context.Context, w io.Writer, sorted *Sorter) error
	// Describe names the records, in the plural, and says what was assumed of them.
	Describe() (kind, remark string)
}

// A Block is whole records, of which an input's last may lack its line break.
type Block struct {
	Text string // valid until its Batch is made
	Line int
	Last bool // of its input
}

// A Batch is the records of a Block.
type Batch struct {
	// Key is the key of the next record: append to it, and then call Add.
	Key []byte

	packed []byte // for each record, a recordHeader, the key and the value
	passed int    // records left out since the last
}

// A record's header is the lengths of its key and its value, and the count of records
// passed over before it, or blankRow.
const (
	recordHeader = 12
	blankRow     = 1<<32 - 1
)

// blankKey is above every key of a Format that has blank rows.
const blankKey = "\xff"

// Add adds a record with the Key, and empties that.
func (b *Batch) Add(value string) {
	add(b, b.Key, value, uint32(b.passed))
	b.Key, b.passed = b.Key[:0], 0
}

// AddKey adds a record that is all key.
func (b *Batch) AddKey(key string) { add(b, key, "", 0) }

// AddBlank adds a row that holds nothing. It is not counted, and goes after all
// records, unless only some of those are wanted. No key may then start with 0xFF.
func (b *Batch) AddBlank(row string) { add(b, blankKey, row, blankRow) }

// Pass counts records that cannot be among the Top.
func (b *Batch) Pass(records int) { b.passed += records }

func add[K string | []byte](b *Batch, key K, value string, passed uint32) {
	packed := binary.LittleEndian.AppendUint32(b.packed, uint32(len(key)))
	packed = binary.LittleEndian.AppendUint32(packed, uint32(len(value)))
	packed = binary.LittleEndian.AppendUint32(packed, passed)
	b.packed = append(append(packed, key...), value...)
}

func unpack(packed []byte) (key, value []byte, passed uint32, rest []byte) {
	keyEnd := recordHeader + int(binary.LittleEndian.Uint32(packed))
	end := keyEnd + int(binary.LittleEndian.Uint32(packed[4:]))
	return packed[recordHeader:keyEnd], packed[keyEnd:end], binary.LittleEndian.Uint32(packed[8:]), packed[end:]
}
