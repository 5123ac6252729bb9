package beamsort

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"iter"
)

// A record is a key and its value as one string, which orders by the key and then by the value.
// The key's zeros are escaped, so that the mark that ends it is less than anything a longer key has there.
type record = []byte

const (
	escapedZero = 0xff // follows each zero of a key
	endOfKey    = 0x00 // follows the zero that ends a key
)

var errDamaged = errors.New("beamsort: the shuffle damaged a block of records")

func appendRecord(dst, key, value []byte) record {
	for _, b := range key {
		if dst = append(dst, b); b == 0 {
			dst = append(dst, escapedZero)
		}
	}
	return append(append(dst, 0, endOfKey), value...)
}

// cutRecord appends r's key to dst, and returns that and r's value.
func cutRecord(dst []byte, r record) (key, value []byte, err error) {
	for {
		zero := bytes.IndexByte(r, 0)
		if zero < 0 || zero+1 == len(r) {
			return nil, nil, errDamaged
		}
		if r[zero+1] == endOfKey {
			return append(dst, r[:zero]...), r[zero+2:], nil
		}
		dst, r = append(dst, r[:zero+1]...), r[zero+2:]
	}
}

// A block is records, each after its length. A runner spends far more on an element than a sort
// does on a record, so it is only ever given blocks.
type block = []byte

func appendField(dst, field []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(field))), field...)
}

func recordsOf(b block) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		for len(b) > 0 {
			length, used := binary.Uvarint(b)
			if used <= 0 || length > uint64(len(b)-used) {
				yield(nil, errDamaged)
				return
			}
			end := used + int(length)
			if !yield(b[used:end], nil) {
				return
			}
			b = b[end:]
		}
	}
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A digest tells whether two collections have the same records, in any order.
type digest struct {
	Records  int64
	Checksum int64 // the sum of each record's CRC
}

func (d *digest) add(r record) {
	d.merge(digest{Records: 1, Checksum: int64(crc32.Checksum(r, castagnoli))})
}

func (d *digest) merge(other digest) {
	d.Records += other.Records
	d.Checksum += other.Checksum
}
