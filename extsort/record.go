package extsort

import "encoding/binary"

// A record, in memory and on disk, is the lengths of its key and its value as
// uvarints, then the key, then the value.
const maxHeader = 2 * binary.MaxVarintLen32

// overread is the spare bytes after the last record that is sorted, so that any
// key can be read a word at a time.
const overread = 8

// put writes a record at the start of dst, and returns its size.
func put(dst, key, value []byte) int {
	n := 2
	if len(key)|len(value) < 0x80 {
		dst[0], dst[1] = byte(len(key)), byte(len(value))
	} else {
		n = binary.PutUvarint(dst, uint64(len(key)))
		n += binary.PutUvarint(dst[n:], uint64(len(value)))
	}
	n += copy(dst[n:], key)
	return n + copy(dst[n:], value)
}

// locate returns where the key and the value of the record at data[at] start,
// and where the record ends. That is past len(data) if the record is cut short.
func locate(data []byte, at int) (key, value, end int) {
	if at+1 < len(data) && data[at]|data[at+1] < 0x80 {
		value = at + 2 + int(data[at])
		return at + 2, value, value + int(data[at+1])
	}
	keyBytes, n := binary.Uvarint(data[at:])
	valueBytes, m := binary.Uvarint(data[at+n:])
	if n == 0 || m == 0 {
		return 0, 0, len(data) + 1
	}
	key = at + n + m
	return key, key + int(keyBytes), key + int(keyBytes+valueBytes)
}

func keyAt(data []byte, at int) []byte {
	key, value, _ := locate(data, at)
	return data[key:value]
}

// A loop over scattered records prefetches prefetchStep of them at a time,
// prefetchLead ahead of itself.
const prefetchStep, prefetchLead = 8, 16

// upcoming returns the offsets to prefetch at step i of such a loop.
func upcoming(offsets []uint32, i int) []uint32 {
	end := min(i+prefetchLead+prefetchStep, len(offsets))
	if i == 0 {
		return offsets[:end]
	}
	return offsets[min(i+prefetchLead, end):end]
}

// gather copies the records at offsets to dst, as many as fit. It returns the
// bytes that it wrote, and the offsets that remain.
func gather(dst, data []byte, offsets []uint32) (n int, rest []uint32) {
	reach := 0
	for i, at := range offsets {
		if i%prefetchStep == 0 {
			prefetch(data, upcoming(offsets, i), min(reach, 128))
		}
		_, _, end := locate(data, int(at))
		if reach = end - int(at); reach > len(dst)-n {
			return n, offsets[i:]
		}
		n += copy(dst[n:], data[at:end])
	}
	return n, nil
}
