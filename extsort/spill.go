package extsort

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
)

// A spillFile holds runs one after another, so that any number of them take one
// descriptor. A run is its records, cut into pages that each end in a checksum.
type spillFile struct {
	file      *os.File
	dir       string
	pageBytes int
	size      int64
	buffer    []byte // whole pages on their way out
}

const checksumBytes = 4

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum also covers where the page lies, so that one in the wrong place fails.
func checksum(page []byte, at int64) uint32 {
	return crc32.Update(uint32(at)^uint32(at>>32)+1, castagnoli, page)
}

var errDamaged = errors.New("its contents are damaged")

func createSpillFile(dir string, pageBytes int) (*spillFile, error) {
	f := &spillFile{dir: dir, pageBytes: pageBytes, buffer: make([]byte, 0, min(16, 512<<10/pageBytes)*pageBytes)}
	var err error
	if f.file, err = createTemp(dir); err != nil {
		return nil, f.failure("creating", err)
	}
	return f, nil
}

// failure names the directory, since the file has no name that a user could find.
func (f *spillFile) failure(doing string, err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return fmt.Errorf("extsort: %s a temporary file in %s: %w", doing, f.dir, err)
}

// A diskRun is a range of a spillFile.
type diskRun struct {
	file       *spillFile
	start, end int64
	largest    int
}

// appendRun makes a run of all the bytes that produce hands to write.
func (f *spillFile) appendRun(largest int, produce func(write func([]byte) error) error) (*diskRun, error) {
	run := &diskRun{file: f, start: f.size, largest: largest}
	filled := 0 // of the last page
	endPage := func() {
		start := len(f.buffer) - filled
		f.buffer = binary.LittleEndian.AppendUint32(f.buffer, checksum(f.buffer[start:], f.size+int64(start)))
		filled = 0
	}
	err := produce(func(records []byte) error {
		for len(records) > 0 {
			n := min(len(records), f.pageBytes-checksumBytes-filled)
			f.buffer, records = append(f.buffer, records[:n]...), records[n:]
			if filled += n; filled == f.pageBytes-checksumBytes {
				endPage()
			}
			if len(f.buffer) == cap(f.buffer) {
				if err := f.flush(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if filled > 0 {
		endPage()
	}
	err = f.flush()
	run.end = f.size
	// The next run starts on a boundary of the system's pages.
	f.size = (f.size + 4095) &^ 4095
	return run, err
}

func (f *spillFile) flush() error {
	if _, err := f.file.WriteAt(f.buffer, f.size); err != nil {
		return f.failure("writing", err)
	}
	f.size += int64(len(f.buffer))
	f.buffer = f.buffer[:0]
	return nil
}

func (r *diskRun) largestRecord() int { return r.largest }

func (r *diskRun) size() int64 { return r.end - r.start }

func (r *diskRun) open() reader {
	f, at := r.file, r.start
	return func(dst []byte) (int, error) {
		if at == r.end {
			return 0, nil
		}
		page := dst[:min(int64(f.pageBytes), r.end-at)]
		n := len(page) - checksumBytes
		_, err := f.file.ReadAt(page, at)
		if errors.Is(err, io.EOF) || err == nil && binary.LittleEndian.Uint32(page[n:]) != checksum(page[:n], at) {
			err = errDamaged
		}
		if err != nil {
			return 0, f.failure("reading", err)
		}
		at += int64(len(page))
		return n, nil
	}
}
