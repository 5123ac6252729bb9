package extsort

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/lanesort/lanesort/internal/pagecache"
)

// stripes is how many files hold any number of runs. The first has the first
// part of every run, and so on. A merge moves through all its runs together, so
// it can close one file after another, and the disk empties as the output grows.
const stripes = 8

// A store writes runs to temporary files. A run is its records, cut into pages
// that each end in a checksum.
type store struct {
	dir       string
	pageBytes int
	current   *[stripes]stripe   // where runs are written
	all       []*[stripes]stripe // a pass of merging starts new ones
	buffer    []byte             // pages on their way out
	evictor   pagecache.Evictor
	closing   sync.WaitGroup
}

// A stripe is a temporary file.
type stripe struct {
	file   *os.File // nil before it is written, and after it is read
	size   int64
	unread int // parts of runs
	trail  pagecache.Trail
}

// A diskRun is a run in a store.
type diskRun struct {
	store   *store
	stripes *[stripes]stripe
	starts  [stripes]int64
	bytes   int64 // of records
	largest int
}

func (r *diskRun) largestRecord() int { return r.largest }

func (r *diskRun) size() int64 { return r.bytes }

const checksumBytes = 4

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A page is a place in a diskRun.
type page struct {
	stripe int
	at     int64 // in the stripe
	bytes  int   // of records
	ends   bool  // the run's part of the stripe
}

// page returns the place of page i. Past the end it has no bytes.
func (r *diskRun) page(i int64) page {
	payload := int64(r.store.pageBytes - checksumBytes)
	pages := (r.bytes + payload - 1) / payload
	if i >= pages {
		return page{}
	}
	part := (pages + stripes - 1) / stripes
	return page{
		stripe: int(i / part),
		at:     r.starts[i/part] + i%part*int64(r.store.pageBytes),
		bytes:  int(min(payload, r.bytes-i*payload)),
		ends:   i%part == part-1 || i == pages-1,
	}
}

// checksum also covers where the page lies, so that one in the wrong place fails.
func (p page) checksum(records []byte) uint32 {
	return crc32.Update(uint32(p.at)^uint32(p.at>>32)+uint32(p.stripe)+1, castagnoli, records)
}

// failure names the directory, since the file has no name that a user could find.
func (s *store) failure(doing string, err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return fmt.Errorf("extsort: %s a temporary file in %s: %w", doing, s.dir, err)
}

// A runWriter fills a diskRun.
type runWriter struct {
	*diskRun
	next   int64 // page
	filled int   // bytes of it
}

// create returns a writer that must be given exactly that many bytes of records.
func (s *store) create(bytes int64, largest int) *runWriter {
	if s.current == nil {
		s.current = new([stripes]stripe)
		s.all = append(s.all, s.current)
	}
	if s.buffer == nil {
		s.buffer = make([]byte, 0, min(16, maxPageBytes/s.pageBytes)*s.pageBytes)
	}
	r := &diskRun{store: s, stripes: s.current, bytes: bytes, largest: largest}
	for i := range r.starts {
		r.starts[i] = (s.current[i].size + minPageBytes - 1) &^ (minPageBytes - 1)
	}
	return &runWriter{diskRun: r}
}

func (w *runWriter) write(records []byte) error {
	s := w.store
	for len(records) > 0 {
		p := w.page(w.next)
		n := min(len(records), p.bytes-w.filled)
		s.buffer, records = append(s.buffer, records[:n]...), records[n:]
		if w.filled += n; w.filled < p.bytes {
			break
		}
		s.buffer = binary.LittleEndian.AppendUint32(s.buffer, p.checksum(s.buffer[len(s.buffer)-p.bytes:]))
		w.next, w.filled = w.next+1, 0
		if p.ends || len(s.buffer) == cap(s.buffer) {
			if err := w.flush(p); err != nil {
				return err
			}
		}
	}
	return nil
}

// flush writes the buffer, whose last page is p.
func (w *runWriter) flush(p page) (err error) {
	s, to := w.store, &w.stripes[p.stripe]
	if to.file == nil {
		if to.file, err = createTemp(s.dir); err != nil {
			return s.failure("creating", err)
		}
	}
	to.size = p.at + int64(p.bytes+checksumBytes)
	if _, err := to.file.WriteAt(s.buffer, to.size-int64(len(s.buffer))); err != nil {
		return s.failure("writing", err)
	}
	if s.buffer = s.buffer[:0]; p.ends {
		to.unread++
	}
	s.evictor.Evict(to.file, &to.trail, to.size)
	return nil
}

var errDamaged = errors.New("its contents are damaged")

func (r *diskRun) open() reader {
	var next int64
	return func(dst []byte) (int, error) {
		p := r.page(next)
		if p.bytes == 0 {
			return 0, nil
		}
		next++
		from := &r.stripes[p.stripe]
		_, err := from.file.ReadAt(dst[:p.bytes+checksumBytes], p.at)
		if errors.Is(err, io.EOF) || err == nil && binary.LittleEndian.Uint32(dst[p.bytes:]) != p.checksum(dst[:p.bytes]) {
			err = errDamaged
		}
		if err != nil {
			return 0, r.store.failure("reading", err)
		}
		from.trail.Forget(from.file, r.starts[p.stripe], p.at, p.at+int64(p.bytes+checksumBytes))
		if p.ends {
			if from.unread--; from.unread == 0 {
				r.store.discard(from)
			}
		}
		return p.bytes, nil
	}
}

// discard closes a stripe in the background, since a file system may take seconds to free it.
func (s *store) discard(which *stripe) {
	if file := which.file; file != nil {
		which.file = nil
		s.closing.Go(func() { _ = file.Close() }) // nothing in it is needed any more
	}
}

func (s *store) close() {
	for _, set := range s.all {
		for i := range set {
			s.discard(&set[i])
		}
	}
	_ = s.evictor.Wait() // a page that was lost has failed its checksum
	s.closing.Wait()
}
