package extsort_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// A shape appends key i of n to dst.
type shape struct {
	name string
	key  func(dst []byte, r *rand.Rand, i, n int) []byte
}

func appendRandom(dst []byte, r *rand.Rand, n int, alphabet string) []byte {
	for range n {
		dst = append(dst, alphabet[r.IntN(len(alphabet))])
	}
	return dst
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

var (
	stem   = strings.Repeat("/a/long/shared/path", 4)
	cities = []string{"San Francisco", "San Fernando", "San Diego", "Santiago", "Santiago de Cuba", "Oslo", "Ulm", "Springfield", "Springfield Gardens"}
)

var shapes = []shape{
	{"random", func(dst []byte, r *rand.Rand, _, _ int) []byte { return appendRandom(dst, r, 10, letters) }},
	{"digits", func(dst []byte, r *rand.Rand, _, _ int) []byte { return appendRandom(dst, r, 10, "0123456789") }},
	{"numbers", func(dst []byte, r *rand.Rand, _, _ int) []byte { return binary.BigEndian.AppendUint64(dst, r.Uint64()) }},
	{"sorted", func(dst []byte, _ *rand.Rand, i, _ int) []byte {
		return binary.BigEndian.AppendUint64(dst, uint64(i/3))
	}},
	{"reversed", func(dst []byte, _ *rand.Rand, i, n int) []byte {
		return binary.BigEndian.AppendUint64(dst, uint64(n-i/3))
	}},
	{"empty", func(dst []byte, _ *rand.Rand, _, _ int) []byte { return dst }},
	{"equal", func(dst []byte, _ *rand.Rand, _, _ int) []byte { return append(dst, stem...) }},
	{"few", func(dst []byte, r *rand.Rand, _, _ int) []byte { return append(dst, cities[r.IntN(len(cities))]...) }},
	{"hot", func(dst []byte, r *rand.Rand, _, _ int) []byte {
		if r.IntN(10) > 0 {
			return append(dst, "the hot key of them all"...)
		}
		return appendRandom(dst, r, 12, letters)
	}},
	{"prefix", func(dst []byte, r *rand.Rand, _, _ int) []byte {
		if r.IntN(100) > 0 {
			dst = append(dst, stem...)
		}
		return appendRandom(dst, r, 8, letters)
	}},
	{"staircase", func(dst []byte, r *rand.Rand, _, _ int) []byte {
		return appendRandom(append(dst, bytes.Repeat([]byte("a"), r.IntN(150))...), r, 1, "Ab")
	}},
	{"zeros", func(dst []byte, r *rand.Rand, _, _ int) []byte {
		return appendRandom(dst, r, r.IntN(20), "\x00\x00\x00\xff")
	}},
	{"table", func(dst []byte, r *rand.Rand, _, _ int) []byte {
		dst = strconv.AppendInt(append(dst, cities[r.IntN(len(cities))]...), r.Int64N(100), 10)
		return binary.BigEndian.AppendUint64(append(dst, 0), r.Uint64N(100_000))
	}},
	{"urls", func(dst []byte, r *rand.Rand, _, _ int) []byte {
		return fmt.Appendf(dst, "https://host%d.example/articles/%d/comments/%d", int(r.ExpFloat64()*20), int(r.ExpFloat64()*1000), r.IntN(50))
	}},
}

func shapeNamed(name string) shape {
	return shapes[slices.IndexFunc(shapes, func(s shape) bool { return s.name == name })]
}
