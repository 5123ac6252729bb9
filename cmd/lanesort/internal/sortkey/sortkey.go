// Package sortkey turns text, numbers and dates into bytes that compare as they do.
// No key begins with another, so the keys of several columns can be joined.
package sortkey

import (
	"encoding/binary"

	"golang.org/x/text/unicode/norm"
)

// AppendText appends a key in the byte order of text. An accent counts the same
// whether or not it is stored apart from its letter.
func AppendText(key []byte, text string) []byte {
	const firstCombining = 0xCC // in UTF-8, nothing below this lead byte changes under NFC
	for i := range len(text) {
		if c := text[i]; c <= 1 || c >= firstCombining {
			return appendEscaped(key, norm.NFC.String(text))
		}
	}
	return append(append(key, text...), 0)
}

// appendEscaped frees the zero byte to end the key.
func appendEscaped(key []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c <= 1 {
			key = append(key, 1, c+1)
		} else {
			key = append(key, c)
		}
	}
	return append(key, 0)
}

// Reverse turns a key into that of the opposite order.
func Reverse(key []byte) {
	for ; len(key) >= 8; key = key[8:] {
		binary.LittleEndian.PutUint64(key, ^binary.LittleEndian.Uint64(key))
	}
	for i := range key {
		key[i] = ^key[i]
	}
}
