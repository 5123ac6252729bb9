package extsort

import (
	"bytes"
	"encoding/binary"
)

// A run is sorted records: a batch in memory, or a diskRun. It is read once.
type run interface {
	open() reader
	largestRecord() int // with its header
	size() int64        // of all its records
}

// A reader writes the next bytes of a run to dst, and returns how many, or zero
// at the end. dst has room for a page, and for the rest of the next record.
type reader func(dst []byte) (int, error)

// A cursor reads a run for a merge, a stride of records at a time.
type cursor struct {
	read   reader
	rank   int // among the runs: the earlier wins a tie
	buffer []byte
	unread []byte // of buffer

	stride  int    // bytes of unread, or zero at the end of the run
	records int    // in the stride
	last    []byte // its last key
	prefix  uint64 // the start of that, which decides most comparisons without a cache miss
}

// recordWeight is what a record adds to a round beyond its own bytes.
const recordWeight = 2 * indexBytes

// advance drops n bytes, and finds the next stride. All its records but the
// last weigh less than weight together.
func (c *cursor) advance(n, weight int) error {
	c.unread, c.stride, c.records = c.unread[n:], 0, 0
	for {
		data, at, records, last := c.unread, 0, 0, 0
		for at+records*recordWeight < weight {
			_, _, end := locate(data, at)
			if end > len(data) {
				break
			}
			last, at = at, end
			records++
		}
		if records > 0 {
			c.stride, c.records, c.last = at, records, keyAt(data, last)
			var prefix [8]byte
			copy(prefix[:], c.last)
			c.prefix = binary.BigEndian.Uint64(prefix[:])
			return nil
		}
		kept := len(data)
		if cap(data) != cap(c.buffer) {
			copy(c.buffer, data)
		}
		n, err := c.read(c.buffer[kept:])
		if n == 0 || err != nil {
			return err
		}
		c.unread = c.buffer[:kept+n]
	}
}

// precedes reports whether a key of the run of one rank comes out before a key of another.
func precedes(a []byte, aRank int, b []byte, bRank int) bool {
	order := bytes.Compare(a, b)
	return order < 0 || order == 0 && aRank < bRank
}

// before returns the size and the number of the records that precede a key of
// another run. The stride's last record must not.
func (c *cursor) before(bound []byte, rank int) (n, records int) {
	for ; ; records++ {
		key, value, end := locate(c.unread, n)
		if !precedes(c.unread[key:value], c.rank, bound, rank) {
			return n, records
		}
		n = end
	}
}

// cursors is a heap, by the last keys of their strides.
type cursors []*cursor

func (h cursors) less(i, j int) bool {
	a, b := h[i], h[j]
	if a.prefix != b.prefix {
		return a.prefix < b.prefix
	}
	return precedes(a.last, a.rank, b.last, b.rank)
}

func (h cursors) siftDown(i int) {
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h.less(child+1, child) {
			child++
		}
		if !h.less(child, i) {
			return
		}
		h[i], h[child] = h[child], h[i]
	}
}

func (h cursors) init() {
	for i := len(h)/2 - 1; i >= 0; i-- {
		h.siftDown(i)
	}
}
