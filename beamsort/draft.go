package beamsort

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"path/filepath"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/lanesort/lanesort/extsort"
)

func init() {
	register.DoFn3x2[context.Context, int, func(*block) bool, draft, error](&draftFn{})
	register.Iter1[block]()
}

// output names the files of one sort.
type output struct {
	Config Config
	Run    string // keeps its drafts apart from another sort's
}

func (o output) shardName(index int) string {
	return fmt.Sprintf("%s-%05d-of-%05d", o.Config.Prefix, index, o.Config.Shards)
}

// draftName is beside the shard's, for renaming, and matches no pattern that begins with the prefix.
func (o output) draftName(index int, attempt string) string {
	folder, _ := filepath.Split(o.Config.Prefix)
	return fmt.Sprintf("%s.beamsort-%s-%05d-%s", folder, o.Run, index, attempt)
}

// A draft is one attempt's file of a sorted range. Attempts may overlap, so each has its own.
type draft struct {
	Index   int
	Name    string
	Records digest
	FileCRC int64
}

// draftFn sorts a range into a draft.
type draftFn struct{ Output output }

func (fn *draftFn) ProcessElement(ctx context.Context, index int, parts func(*block) bool) (draft, error) {
	d := draft{Index: index, Name: fn.Output.draftName(index, rand.Text())}
	if err := fn.sortRange(ctx, parts, &d); err != nil {
		return draft{}, fmt.Errorf("beamsort: %s: %w", fn.Output.shardName(index), err)
	}
	return d, nil
}

func (fn *draftFn) sortRange(ctx context.Context, parts func(*block) bool, d *draft) error {
	sorter, err := extsort.New(extsort.Config{Memory: fn.Output.Config.Memory, TempDir: fn.Output.Config.TempDir})
	if err != nil {
		return err
	}
	defer sorter.Close()
	for part := block(nil); parts(&part); {
		for r, err := range recordsOf(part) {
			if err == nil {
				err = sorter.Add(ctx, r, nil)
			}
			if err != nil {
				return err
			}
		}
	}

	files, err := filesystem.New(ctx, d.Name)
	if err != nil {
		return err
	}
	defer files.Close()
	file, err := files.OpenWrite(ctx, d.Name)
	if err != nil {
		return err
	}
	if err := errors.Join(fn.write(ctx, file, sorter, d), file.Close()); err != nil {
		remove(context.WithoutCancel(ctx), files, d.Name)
		return err
	}
	return nil
}

func (fn *draftFn) write(ctx context.Context, file io.Writer, sorter *extsort.Sorter, d *draft) error {
	fileCRC := crc32.New(castagnoli)
	out := bufio.NewWriterSize(io.MultiWriter(file, fileCRC), 1<<20)
	var key, value []byte
	for entry, err := range sorter.All(ctx) {
		if err != nil {
			return err
		}
		d.Records.add(entry.Key)
		if key, value, err = cutRecord(key[:0], entry.Key); err != nil {
			return err
		}
		if _, err := out.Write(fn.Output.Config.Format.append(out.AvailableBuffer(), key, value)); err != nil {
			return err
		}
	}
	err := out.Flush()
	d.FileCRC = int64(fileCRC.Sum32())
	return err
}
