package extsort_test

import (
	"encoding/binary"
	"testing"

	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/extsort"
	"github.com/lanesort/lanesort/internal/pagecache"
	"github.com/lanesort/lanesort/internal/pagecache/cachetest"
	"github.com/lanesort/lanesort/internal/sorttest"
)

func TestRunsLeaveThePageCache(t *testing.T) {
	const records = 90_000
	s, record := open(t, extsort.Config{Memory: 80 << 20, Backend: cpu.New(cpu.Config{Workers: 1})}), make([]byte, 1000)
	for i := range uint64(records) {
		binary.BigEndian.PutUint64(record, sorttest.Mix(i))
		if err := s.Add(t.Context(), record[:8], record[8:]); err != nil {
			t.Fatal(err)
		}
		if i%1000 == 0 {
			s.Files() // which waits for the disk, however slow it is
		}
	}
	files := s.Files()
	if share := cachetest.Share(t, pagecache.ExtentBytes, files...); share > 0.25 {
		t.Errorf("%.2f of what was written is cached", share)
	}
	read := 0
	for _, err := range s.All(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		if read++; read != records*7/8+records/12 { // two thirds of the way through the last stripe
			continue
		}
		if share := cachetest.Share(t, 1<<20, files[len(files)-1]); share > 0.5 {
			t.Errorf("%.2f of what was read is cached", share)
		}
	}
}
