package drivertest

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
)

// A placement says how the arrays of one run lie in device memory.
type placement string

const (
	apart     placement = "apart"     // each fills a buffer of its own
	unaligned placement = "unaligned" // each lies within its own, from an odd element
	together  placement = "together"  // end to end in one buffer
)

const togetherBytes = 1 << 16

// A stage holds the arrays of one run, and a mirror of their buffers on the host.
// A test does to the mirror what the run should do, and then every byte must agree.
type stage struct {
	*testing.T
	driver *driver.Driver
	spy    *spy
	placement
	random  *rand.Rand
	buffers []*mirrored
	arrays  []driver.Memory
}

type mirrored struct {
	device.Buffer
	host []uint32
	used int // bytes
}

// array adds an argument of n elements, and returns its mirror. The bytes have
// many ties, and are zeros and NaNs in every kind of float.
func array[T any](s *stage, n int) []T {
	size, lead, room := driver.SizeOf[T](), 0, n*driver.SizeOf[T]()
	switch s.placement {
	case unaligned:
		lead, room = 3, room+5*size
	case together:
		room = togetherBytes
	}
	if s.placement != together || len(s.buffers) == 0 {
		host := make([]uint32, max((room+3)/4, 1))
		for i := range driver.BytesOf(host) {
			driver.BytesOf(host)[i] = []byte{0, 0, 1, 0x3C, 0x7F, 0x80, 0xFF, byte(s.random.Uint32())}[s.random.IntN(8)]
		}
		buffer, err := s.spy.Allocate(len(host))
		must(s.T, err)
		must(s.T, s.spy.Upload(s.Context(), device.Transfer{Buffer: buffer, Host: host}))
		s.buffers = append(s.buffers, &mirrored{Buffer: buffer, host: host})
	}
	b := s.buffers[len(s.buffers)-1]
	first := (b.used+size-1)/size + lead
	b.used = (first + n) * size
	whole, err := s.driver.Adopt(size, func() (device.Buffer, error) { return b.Buffer, nil })
	must(s.T, err)
	s.arrays = append(s.arrays, slice(s.T, whole, first, first+n))
	return unsafe.Slice((*T)(unsafe.Pointer(&b.host[0])), first+n)[first:]
}

// run runs r on the arrays. Unless they need stand-ins, the device may see nothing but dispatches.
func (s *stage) run(r *driver.Resident, count int) {
	s.Helper()
	clear(s.spy.events)
	must(s.T, r.Run(s.Context(), driver.CountOf(count), s.arrays...))
	delete(s.spy.events, "dispatch")
	if s.placement != apart {
		delete(s.spy.events, "allocate")
	}
	if len(s.spy.events) > 0 {
		s.Errorf("the run had these events: %v", s.spy.events)
	}
	for i, b := range s.buffers {
		got := make([]uint32, len(b.host))
		must(s.T, s.spy.Download(s.Context(), device.Transfer{Buffer: b.Buffer, Host: got}))
		for word := range got {
			if got[word] != b.host[word] {
				s.Fatalf("word %d of %d in buffer %d is %#08x, want %#08x", word, len(got), i, got[word], b.host[word])
			}
		}
		b.Release()
	}
}

// testHalfTransfers moves every range of a few 16-bit elements.
func (b *suite) testHalfTransfers(t *testing.T) {
	const n = 7
	want := make([]uint16, n)
	m := newMemory(t, open(t, b.spy(), driver.Config{}), want)
	for lo := range n {
		for hi := lo; hi <= n; hi++ {
			for i := lo; i < hi; i++ {
				want[i] = uint16(lo<<12 | hi<<8 | i)
			}
			part, got := slice(t, m, lo, n), make([]uint16, n+1)
			must(t, part.Upload(t.Context(), driver.BytesOf(want[lo:hi])))
			wantContents(t, m, want)
			must(t, part.Download(t.Context(), driver.BytesOf(got[:hi-lo])))
			if !bytes.Equal(driver.BytesOf(got[:hi-lo]), driver.BytesOf(want[lo:hi])) || got[hi-lo] != 0 {
				t.Fatalf("elements %d to %d came back as %x, want %x", lo, hi, got, want[lo:hi])
			}
		}
	}
}
